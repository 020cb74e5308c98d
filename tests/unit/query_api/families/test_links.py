"""Which document amends, supersedes or is a draft of which."""

from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from processors.text.language.sketch import sketch
from query_api.families.linking.links import find_links
from schemas.events.documents import Metadata, Revision
from schemas.model.index import Manifest
from tests.support.agreements import amendment, supply
from tests.support.families import DOCUMENTS, FIRST, LICENCE, LINKS, lease, policy, variation
from tests.unit.processors.text.drafting import read


@cache
def manifest(name, text, relations=None, tenant="north"):
    analysis = read(text)
    return Manifest(
        revision=Revision(tenant, name, 1, 0),
        metadata=Metadata(relations=relations),
        card=analysis.card,
        lineage=analysis.lineage,
        sketch=sketch(text),
    )


def links(*manifests, **texts):
    found = find_links([*manifests, *(manifest(*each) for each in texts.items())])
    return {(each.source[1], each.kind, each.target[1]) for each in found if each.kind != "akin"}


def test_links_are_read_from_the_text():
    assert links(**DOCUMENTS) == LINKS


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(sorted(DOCUMENTS)), unique=True))
def test_the_order_of_the_documents_changes_nothing(names):
    found = links(**{name: DOCUMENTS[name] for name in names})
    assert found == links(**{name: DOCUMENTS[name] for name in sorted(names)})
    # With an edition missing, the next one replaces the one before it.
    assert found - {("travel-next", "supersedes", "travel-old")} == {
        each for each in LINKS if {each[0], each[2]} <= set(names)
    }


def test_an_amendment_whose_base_is_missing_takes_no_other_contract_of_the_same_parties():
    assert not links(first=FIRST, licence=LICENCE, next_lease=lease(dated="1 May 2022"))


def test_a_party_may_have_been_renamed():
    renamed = FIRST.replace(
        "Larkfield Instruments Ltd", "Quorra Optics Ltd (formerly Larkfield Instruments Ltd)"
    )
    later = variation("1. Clause 5.1 is deleted.", made="3 March 2024", base="Lease")
    found = links(lease=lease(), first=renamed, later=later.replace("Larkfield Instruments", "Quorra Optics"))
    assert found == {("first", "amends", "lease"), ("later", "amends", "lease")}


def test_a_restated_agreement_supersedes_the_original_and_takes_the_later_amendments():
    restated = lease(dated="2 October 2022").replace("DEED OF LEASE", "AMENDED AND RESTATED LEASE")
    found = links(lease=lease(), restated=restated, first=FIRST)
    assert found == {("restated", "supersedes", "lease"), ("first", "amends", "restated")}


@pytest.mark.parametrize(
    "later",
    [
        policy("£140", "1 April 2024").replace("Larkfield Instruments", "Dunmarrow Foods"),
        policy("£140", "1 April 2024").replace("Travel Policy", "Overseas Travel Policy"),
        lease(dated="1 May 2026"),
    ],
)
def test_another_firms_policy_a_like_title_and_next_years_contract_replace_nothing(later):
    assert not links(old=policy("£95", "1 April 2020"), lease=lease(), later=later)


def test_an_email_that_speaks_of_an_amendment_is_none():
    email = f"From: Ines\nTo: Omar\nSubject: Deed of Variation\n\nI propose this. {FIRST[:420]}"
    assert not links(lease=lease(), email=email)


def test_no_link_crosses_tenants():
    assert not links(manifest("first", FIRST, tenant="public"), lease=lease())


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ((), set()),
        (("amends:licence",), {("first", "amends", "licence")}),
        (("superseded_by:licence",), {("licence", "supersedes", "first"), ("first", "amends", "lease")}),
        (("amends:nowhere", "amends:first"), set()),
    ],
)
def test_what_a_publisher_states_replaces_what_was_read(stated, expected):
    assert links(manifest("first", FIRST, stated), lease=lease(), licence=LICENCE) == expected


def test_every_copy_of_a_document_has_its_links():
    old, restated = (
        policy("£95", "1 April 2020"),
        lease(dated="2 October 2022").replace("DEED OF", "AMENDED AND RESTATED"),
    )
    assert links(a=old, b=old + "\nPage 1", new=policy("£140", "1 April 2024")) == {
        ("new", "supersedes", each) for each in "ab"
    }
    assert links(a=lease(), b=lease(), r=restated, s=restated, first=FIRST) == {
        *((new, "supersedes", old) for new in "rs" for old in "ab"),
        *(("first", "amends", new) for new in "rs"),
    }
    dated = manifest("b", lease()).model_copy(update={"metadata": Metadata(date="2021-05-04")})
    assert links(dated, a=lease(), first=FIRST) == {("first", "amends", each) for each in "ab"}


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("The Deed of Variation dated 9 February 2023 is revoked and has no further effect.", "supersedes"),
        ("This Deed supersedes and replaces the First Variation in its entirety.", "supersedes"),
        ("Paragraph 3 of the First Variation is revoked.", "amends"),
        ("This Deed supersedes the First Variation to the extent that they differ.", None),
    ],
)
def test_an_amendment_may_revoke_the_whole_of_an_earlier_one(words, kind):
    later = variation(f"1. Clause 5.1 is deleted.\n\n2. {words}", "SECOND DEED OF VARIATION", "4 August 2025")
    found = links(lease=lease(), first=FIRST, later=later)
    assert {each[1] for each in found if each[2] == "first"} == {kind} - {None}


def test_an_amendment_that_is_dated_by_its_month_applies_from_then():
    assert read(variation("1. Clause 4.1 is deleted.", made="March 2023")).lineage.since == "2023-03-01"


def test_a_sister_companys_like_contract_is_neither_amended_nor_superseded():
    sister = lease().replace("Larkfield Instruments Ltd", "Larkfield Instruments Ireland Ltd")
    assert links(lease=lease(), sister=sister, first=FIRST) == {("first", "amends", "lease")}
    restated = lease(dated="2 October 2022").replace("DEED OF LEASE", "AMENDED AND RESTATED LEASE")
    assert not links(sister=sister, restated=restated)


@pytest.mark.parametrize(
    ("top", "end", "since"),
    [
        (
            'AMENDMENT\n\nThis AMENDMENT TO LEASE, dated as of March 30, 2024 (this "Amendment"),',
            "",
            "2024-03-30",
        ),
        (
            "FORM OF ORDER\n\nTHIS AMENDMENT NO. 2",
            "By: /s/ Al Roe\nDate: May 2, 2024\nDate: May 6, 2024",
            "2024-05-06",
        ),
    ],
)
def test_an_amendment_is_known_and_dated_by_what_it_says_of_itself(top, end, since):
    text = f"{top} is made between Acme Inc. and Zix LLC.\n\n1. {'The fee is $9. ' * 200}\n\n{end}"
    assert (read(text).lineage.role, read(text).lineage.since) == ("amendment", since)


def test_an_edition_whose_title_gains_a_word_still_follows_the_number_before():
    old = policy("£95", "1 April 2020", "Version 1.0. ").replace("Travel", "Travel and Expenses")
    new = policy("£140", "1 April 2024", "Version 2.0. ").replace("Travel", "Business Travel & Expenses")
    assert links(old=old, new=new) == {("new", "supersedes", "old")}


def test_a_policy_applies_from_the_day_of_what_it_applies_to():
    text = policy("£95", "X", "Approved on 10 December 2026. ")
    assert (
        read(text.replace("Effective X", "Applies to travel on or after 6 April 2027")).lineage.since
        == "2027-04-06"
    )


def test_an_amendment_finds_its_base_among_hundreds_of_one_day_and_takes_no_other_partys_in_its_place():
    suppliers = [f"{a}{b}{c}ton Tools" for a in "BCDFG" for b in "aeiou" for c in "lmnrs"]
    bases = {name: supply(name, "It ends on 1 May 2030.", "Irish law") for name in suppliers}
    change = amendment(suppliers[0], "Clause 2 is deleted.")
    assert links(**bases, change=change) == {("change", "amends", suppliers[0])}
    assert links(**{name: bases[name] for name in suppliers[1:4]}, change=change) == set()


def test_a_short_agreement_that_speaks_of_no_other_is_no_amendment():
    clauses = (
        "You may book the same pitch for next year's show, ahead of any other trader.",
        "A change of owner does not alter the contract price.",
    )
    assert (
        read(supply("Ashby Glass", "It ends on 1 May 2030.", "Irish law", *clauses)).lineage.role
        == "original"
    )
