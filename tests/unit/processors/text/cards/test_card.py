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
