import pytest

from tests.unit.processors.text.drafting import read

MERGER = """Exhibit 2.1

AGREEMENT AND PLAN OF MERGER

by and among

QUILL & INK CORPORATION

and

NORTHWIND HOLDINGS, INC.

TABLE OF CONTENTS
ARTICLE I THE MERGER 1
1.1 The Merger 1
1.2 Closing 2

This Agreement and Plan of Merger (this "Agreement") is dated as of the 3rd day of March, 2021, between
Quill & Ink Corporation, a Delaware corporation ("QIC"), and Northwind Holdings, Inc. (the "Company").

ARTICLE I THE MERGER
1.1 The Merger. The Company shall merge into QIC at the closing. It then ceases to exist.
1.2 Closing. The closing is on 9 June 2021.
"""


def test_the_card_is_read_past_the_cover_and_the_contents():
    card = read(MERGER).card
    assert (card.title, card.kind) == ("AGREEMENT AND PLAN OF MERGER", "merger agreement")
    assert card.parties == ("Quill & Ink Corporation", "Northwind Holdings, Inc.")
    assert (card.date, card.aliases) == ("2021-03-03", ("QIC",))
    assert card.summary.startswith("This Agreement and Plan")


def test_the_outline_quotes_each_main_section():
    article, first, _ = read(MERGER).outline
    assert (article.clause, article.heading, article.level) == ("I", "THE MERGER", 1)
    assert article.summary == "The Company shall merge into QIC at the closing."
    assert (first.clause, first.level, first.summary) == ("1.1", 2, "")


def test_a_person_is_a_party_and_an_address_is_not():
    card = read(
        "Confidentiality Agreement\nThis Agreement is made between Alder Ltd, of 4 Mill Road, Leeds, England "
        '(the "Discloser") and Maria Rio ("Recipient").'
    ).card
    assert (card.parties, card.kind) == (("Alder Ltd", "Maria Rio"), "non-disclosure agreement")


def test_a_policy_that_names_its_company_in_passing_is_found_by_it():
    card = read("When you use Zumbly we collect your personal information, and we keep it safe.\n" * 5).card
    assert (card.parties, card.kind) == (("Zumbly",), "privacy policy")


def test_the_file_name_is_the_last_resort_for_a_title():
    assert read("a few words, and no more.").card.title == "scan0001"


def test_a_date_that_could_be_read_two_ways_is_not_guessed():
    assert read("LEASE\nDated 03/04/2020.").card.date is None
    assert read("LEASE\nDated 23/04/2020.").card.date == "2020-04-23"
    assert read("LEASE\nDated 03/04/2020. The rent is £900.").card.date == "2020-04-03"


@pytest.mark.parametrize(
    ("preamble", "parties"),
    [
        (
            'between Alder, LLC, an Oregon limited liability company ("Alder"), and Birch Inc. ("Birch").',
            ("Alder, LLC", "Birch Inc."),
        ),
        (
            'between Alder Ltd, a subsidiary of Tall Trees plc ("Alder"), and Birch Ltd (formerly Sapling Ltd).',
            ("Alder Ltd", "Birch Ltd"),
        ),
        (
            'between Alder Ltd ("Alder") and Birch Ltd ("Birch"). Alder is insured by Cedar Mutual Ltd.',
            ("Alder Ltd", "Birch Ltd"),
        ),
        (
            'between the undersigned, MARIA RIO (hereinafter "Player") and Birch Ltd (hereinafter "Birch").',
            ("MARIA RIO", "Birch Ltd"),
        ),
        ("between ________ and ________.\n\nWaiver of Claims\n\nNeither waives a claim.", ()),
    ],
)
def test_no_party_is_given_before_a_wrong_one(preamble, parties):
    assert read(f"SUPPLY AGREEMENT\n\nThis Agreement is made {preamble}").card.parties == parties


def test_the_parties_to_an_agreement_in_the_recitals_are_not_this_ones():
    card = read(
        "SUPPLY AGREEMENT\n\nbetween\n\nAlder Ltd\n\nand\n\nBirch Ltd\n\nWHEREAS Birch has an option (the "
        '"Option Agreement") under a contract between Cedar Inc. and Damson Inc.\n\n1. Price\n\nIt is £5.'
    ).card
    assert card.parties == ("Alder Ltd", "Birch Ltd")


def test_a_word_that_a_policy_keeps_capitalising_is_no_party():
    card = read(
        "Retention Policy\n\n" + "Keep the file of each Matter for its Period, and no longer.\n" * 6
    ).card
    assert card.parties == ()


def test_a_tables_header_is_no_title():
    assert read("| Grade | Notice |\n|---|---|\n| Clerk | four weeks |\n").card.title != "| Grade | Notice |"


def test_an_amendments_own_dates_are_told_from_its_agreements():
    card = read(
        "Amendment No. 1\nto the Supply Agreement dated 3 June 2022\n\nThis Amendment is made on 5 May 2024 between "
        "Alder Ltd and Birch Ltd, and takes effect on 1 July 2024."
    ).card
    assert (card.date, card.effective) == ("2024-05-05", "2024-07-01")
    assert card.title == "Amendment No. 1 to the Supply Agreement"


def test_only_those_who_signed_are_said_to_have():
    block = (
        "LEASE\n\nBy: /s/ Maria Rio\nName: Maria Rio\nTitle: Director\n\nBy: ____________\nName: Tom Ash\n"
    )
    assert read(block).card.signed_by == ("Maria Rio",)


@pytest.mark.parametrize(
    ("other", "name"),
    [
        ("Marlowe, Finch & Daly, Inc.", "Marlowe, Finch & Daly, Inc."),
        ('Orrery 1998 Limited ("Orrery")', "Orrery 1998 Limited"),
        ('e-orrery, Inc. ("Provider")', "e-orrery, Inc."),
        ('Orrery 2, LLC ("Orrery")', "Orrery 2, LLC"),
        ('Orrery GmbH, with offices located at Ulm and Passau ("Orrery")', "Orrery GmbH"),
        ('Orrery Ltd ("Orrery"), a licensed Payment Company ("PC")', "Orrery Ltd"),
        ('Orrery Corp., of 8 Elm Street, suite 17 Regina Sask (the "Consultant")', "Orrery Corp."),
    ],
)
def test_a_name_is_whole_and_no_place_or_description_is_a_party(other, name):
    text = (
        f'SUPPLY AGREEMENT\n\nThis Agreement is made between Tolland Ltd ("Tolland") and {other}.\n\n1. Price'
    )
    assert read(text).card.parties == ("Tolland Ltd", name)


@pytest.mark.parametrize(
    ("top", "title"),
    [
        ("DATED 14 MARCH 2021\n\nLEASE", "LEASE"),
        ("Change Order CO-01\n\nContract | L-18", "Change Order CO-01"),
    ],
)
def test_neither_a_date_above_nor_a_label_below_is_part_of_the_title(top, title):
    assert read(f"{top}\n\nThe parties agree what follows.").card.title == title
