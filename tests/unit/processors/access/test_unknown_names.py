"""Which names are taken for typos, and what is offered in their place."""

import pytest

from processors.access.unknown_names import KnownNames
from schemas.events.permissions import PermissionChange
from tests.support.views import folding


@pytest.fixture(scope="module")
def log():
    with folding() as log:
        log.change("add_member", "group:tax", "user:bob", "user:margaret@firm.com")
        log.change("grant", "matter:heron", "group:tax")
        log.change("move", "document:acme/nda.pdf", matter="heron")
        log.change("deny", "matter:heorn", "user:bobb")
        log.change("deny", "matter:Osprey", "user:bob")
        log.change("grant", "matter:falcon", "user:eve", tenant="elsewhere")
        yield log


def event(op, target, *principals, **fields):
    return PermissionChange(event_id="e", op=op, target=target, principals=principals, **fields)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (("deny", "matter:heron", "user:bob", "everyone"), {}),
        (("deny", "matter:heron", "user:zacharias"), {}),
        (("deny", "matter: heron", "user:bob"), {"matter: heron": "matter:heron"}),
        (("revoke", "matter:Heron", "user:bob"), {"matter:Heron": "matter:heron"}),
        (
            ("restrict", "matter:heorn", "user:bobb"),
            {"matter:heorn": "matter:heron", "user:bobb": "user:bob"},
        ),
        (("set", "matter:falcon"), {"matter:falcon": "matter:heron"}),
        (("set_deny", "document:acme/NDA.pdf"), {"document:acme/NDA.pdf": "document:acme/nda.pdf"}),
        (("deny", "document:published", "user:tax"), {"user:tax": "group:tax"}),
        (("deny", "matter:heron", "group:everyone"), {"group:everyone": "everyone"}),
        (("remove_member", "group:legal", "user:bob"), {"group:legal": "group:tax"}),
        (("suspend", "user:margaret"), {"user:margaret": "user:margaret@firm.com"}),
        (("suspend", "user:margret@frim.com"), {"user:margret@frim.com": "user:margaret@firm.com"}),
        (("suspend", "user:bob@firm.com"), {"user:bob@firm.com": "user:bob"}),
        (("deny", "matter:heron", "user:zacharias,user:bob"), {"user:zacharias,user:bob": "user:bob"}),
        (("deny", "matter:heron", "user:zacharias; bob"), {"user:zacharias; bob": "user:bob"}),
        (("suspend", "user:newcomer"), {}),
        (("grant", "matter:anything", "user:bobb"), {}),
    ],
)
def test_taking_access_away_names_what_it_may_have_missed(log, change, expected):
    found = KnownNames(log.view, "default").doubtful([event(*change)], {"document:published"})
    assert {each.name: each.nearest for each in found} == expected


@pytest.mark.parametrize(
    ("events", "twin"),
    [
        ([event("grant", "matter:heron", "user:a"), event("grant", "matter:Falcon", "user:a")], None),
        ([event("deny", "matter:HERON", "user:a")], None),
        ([event("grant", "matter:Osprey", "user:a")], None),
        ([event("grant", "matter:Heron", "user:a")], "matter:heron"),
        ([event("set", "matter:he ron\u00a0", "user:a")], "matter:heron"),
        ([event("move", "document:a", matter="heron\u200b")], "matter:heron"),
        ([event("grant", "matter:osprey", "user:a")], "matter:Osprey"),
        (
            [event("grant", "matter:kite", "user:a"), event("move", "document:a", matter="Kite")],
            "matter:kite",
        ),
    ],
)
def test_no_matter_is_created_beside_one_that_differs_only_in_case_or_spaces(log, events, twin):
    assert next((known for _, known in KnownNames(log.view, "default").twins(events)), None) == twin
