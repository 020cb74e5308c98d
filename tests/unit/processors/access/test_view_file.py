"""Damage to a view's file is found, and no read gets through while the view is made again."""

import pytest

from processors.access.view import View
from processors.access.view_file import damage_of
from schemas.errors import UnavailableError
from tests.support.views import folding


@pytest.fixture
def saved(tmp_path):
    with folding() as log:
        log.change("deny", "document:a", "user:bob")
        log.change("grant", "document:a", "everyone")
        log.view.copy_to(tmp_path / "saved.0.sqlite")
    return tmp_path / "saved.0.sqlite"


def test_one_altered_letter_in_either_copy_of_a_fact_is_damage(saved):
    whole = saved.read_bytes()
    assert damage_of(saved) is None
    for fact in (b"document:adenyuser:bob", b"defaultdenyuser:bob\x7f"):
        assert fact in whole
        saved.write_bytes(whole.replace(fact, fact.replace(b"bob", b"bpb")))
        assert damage_of(saved)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda b: b"",
        lambda b: b[:5000],
        lambda b: b"x" * len(b),
        lambda b: b.replace(b"everyone", b"everyon3"),
    ],
)
def test_a_file_that_cannot_say_how_far_it_got_starts_empty(saved, spoil):
    saved.write_bytes(spoil(saved.read_bytes()))
    view = View(saved.parent, "saved")
    assert (view.position, view.bookmark.last, damage_of(saved)) == (0, None, None)


def test_a_request_that_was_cleared_before_the_damage_reads_nothing_half_folded():
    with folding() as log:
        log.change("grant", "document:a", "user:bob")
        clearance = log.clearance("bob")
        log.view.needed = 2
        with pytest.raises(UnavailableError):
            log.gate.admitted(clearance, [("default", "a")])
