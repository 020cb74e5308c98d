"""Filters and pages."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scim2_models import ScimFilter

from query_api.scim.schema import GROUP, USER
from tests.unit.query_api.scim.provider import ENTERPRISE, providing, signed


@pytest.fixture(scope="module")
def filled():
    with providing() as scim:
        ids = [
            scim.user(
                name,
                externalId=f"X{at % 2}",
                active=at != 1,
                title=["Partner", 'The "Clerk"', "Avocate émérite"][at % 3],
                emails=[{"type": ["work", "home"][at % 2], "value": f"{at}@Firm.com"}],
                **{ENTERPRISE: {"department": "Tax"}} if at < 2 else {},
            )
            for at, name in enumerate(["Ana", "ben", "Émile", "o'hara", "100%"])
        ]
        inner = scim.group("Tax", *ids[:2])
        yield scim, [*ids, inner, scim.group("Ana", ids[0], inner), scim.group("Empty")]


@pytest.mark.parametrize(
    ("endpoint", "filter_", "expected"),
    [
        ("Users", 'USERNAME Eq "aNA"', [0]),
        ("Users", 'userName eq "e\u0301mile"', [2]),
        ("Users", 'userName eq "2819c223-7f76-453a-919d-413861904646"', []),
        ("Users", 'externalid eq "X1"', [1, 3]),
        ("Users", 'emails[type eq "work"].value eq "2@firm.COM"', [2]),
        ("Users", "active eq false", [1]),
        ("Groups", 'displayName eq "ana"', [6]),
        ("Groups", 'id eq "{5}" and members eq "{1}"', [5]),
        ("Groups", 'id eq "{6}" and members[value eq "{1}"]', []),
    ],
)
def test_the_providers_look_ups_find_what_they_name(filled, endpoint, filter_, expected):
    scim, ids = filled
    assert scim.found(endpoint, filter_.format(*ids)) == [ids[at] for at in expected]


def test_an_index_finds_what_reading_everything_would(filled):
    scim, ids = filled
    names = product(("userName", "displayName"), ("eq", "ne", "sw"), ("ANA", "É", "ben"))
    references = product(("id", "members", "members.value"), (ids[0], ids[1], ids[5]))
    conditions = [
        *(f'{name} {op} "{text}"' for name, op, text in names),
        *(f'{name} eq "{each}"' for name, each in references),
        *(f'title co "{text}"' for text in ("PART", '\\"clerk', "ÉMÉ")),
        *('externalId eq "X0"', 'externalId eq "x0"', 'emails co "firm"', 'emails[type eq "home"]'),
        *(f'members[not (value eq "{ids[0]}")]', f'members[value eq "{ids[0]}" and type eq "User"]'),
        *("members pr", 'members.display eq "tax"', f'{ENTERPRISE}:department eq "tax"'),
        *('meta.resourceType eq "Group"', "active eq true"),
    ]
    filters = st.recursive(
        st.sampled_from(conditions),
        lambda inner: (
            st.builds("not ({})".format, inner)
            | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or"]), inner)
        ),
        max_leaves=3,
    )
    everything = [
        (USER if "userName" in each else GROUP).model.model_validate(each)
        for each in scim.call("GET", "")["Resources"]
    ]
    assert len(everything) == len(ids)

    @settings(max_examples=150, deadline=None, derandomize=True, database=None)
    @given(filters)
    def compare(text):
        matches = ScimFilter[USER.model | GROUP.model](text).match
        assert scim.found("", text) == [each.id for each in everything if matches(each)]

    compare()


@pytest.mark.parametrize("chosen", [{}, {"filter": "userName pr"}])
def test_the_pages_have_each_user_once(filled, chosen):
    scim, ids = filled
    pages = [
        scim.call("GET", "Users", params={"startIndex": at, "count": 2} | chosen) for at in (0, 3, 5, 10**30)
    ]
    assert [(page["totalResults"], page["itemsPerPage"]) for page in pages] == [
        (5, 2),
        (5, 2),
        (5, 1),
        (5, 0),
    ]
    assert sorted(each["id"] for page in pages for each in page["Resources"]) == sorted(ids[:5])
    assert scim.call("GET", "Users", params={"count": 0} | chosen)["Resources"] == []


def test_members_can_be_left_out_or_cut_down(filled):
    scim, ids = filled
    assert "members" not in scim.call("GET", f"Groups/{ids[5]}?excludedAttributes=members")
    assert scim.call("GET", f"Groups/{ids[5]}?attributes=members.display")["members"] == [
        {"display": "ana"},
        {"display": "ben"},
    ]


def test_an_id_is_found_only_in_its_own_tenant_and_at_its_own_endpoint(filled):
    scim, ids = filled
    other = signed(tenant="other")
    assert scim.call("GET", "Users", token=other)["totalResults"] == 0
    assert scim.request("DELETE", f"Users/{ids[0]}", token=other).status_code == 404
    assert scim.request("DELETE", f"Groups/{ids[0]}").status_code == 404
    assert scim.request("POST", "Groups", {"displayName": "g", "members": ids[:1]}, other).status_code == 400
