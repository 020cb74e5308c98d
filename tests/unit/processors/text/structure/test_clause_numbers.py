import pytest

from tests.unit.processors.text.drafting import cited, read

US = """MASTER AGREEMENT

TABLE OF CONTENTS
ARTICLE I SERVICES 1
Section 1.1 Scope 1
Section 1.2 Changes 2
ARTICLE II PAYMENT 3
Section 2.1 Fees 3

RECITALS
A. Alder makes widgets.
B. Birch wants them.
NOW, THEREFORE, the parties agree as follows:

ARTICLE I
SERVICES
Section 1.1 Scope. Alder shall supply the widgets, subject to the change procedure that is set out in
Section 1.2. The supply is not exclusive.
Section 1.2 Changes. A change needs a signed order.
ARTICLE II
PAYMENT
Section 2.1 Fees. Birch shall pay:
(a) the unit price; and
(b) the freight, being:
(i) road haulage; and
(ii) port dues.
Nothing else is payable.
IN WITNESS WHEREOF, the parties have signed below.

SCHEDULE 2
SERVICE LEVELS
These levels apply from launch.
1. Uptime. The portal is always available.
2. Credits
2.1 Credits are the only remedy.
"""

EU = """REGULATION (EU) 2030/1

Acting in accordance with the ordinary legislative procedure,

Whereas:

(1) Widgets cross borders.

(2) Common rules are needed.

HAVE ADOPTED THIS REGULATION:

CHAPTER I

General provisions

Section 1

Scope of these rules

Article 1

Binding rules

1. This Regulation applies to widgets.

2. It does not apply to:

(a) toys;

(b) antiques.

Article 2

Notification

1. A maker shall notify the authority.

2. The authority shall reply.

3. Silence is consent.

Article 3

Entry into force

It enters into force tomorrow.
"""


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("Scope 1", None),
        ("Birch wants", "Recital B"),
        ("the parties agree", None),
        ("not exclusive", "1.1"),
        ("signed order", "1.2"),
        ("unit price", "2.1(a)"),
        ("port dues", "2.1(b)(ii)"),
        ("Nothing else", "2.1(b)"),
        ("have signed below", None),
        ("from launch", "Schedule 2"),
        ("only remedy", "Schedule 2, 2.1"),
    ],
)
def test_a_contract_is_cited_as_a_lawyer_would(words, number):
    assert cited(US, words) == number


@pytest.mark.parametrize(
    ("words", "number"),
    [("Common rules", "Recital 2"), ("antiques", "1(2)(b)"), ("Silence", "2(3)"), ("tomorrow", "3")],
)
def test_an_eu_act_is_cited_by_article_and_paragraph(words, number):
    assert cited(EU, words) == number


def test_clauses_that_run_on_in_one_line_are_found():
    text = "1. Term. It lasts a year, subject to Section 3. 2. Fees. (a) Fees are due. (b) Tax is extra. 3. Law. Ohio."
    assert [cited(text, words) for words in ("a year", "Tax is", "Ohio")] == ["1", "2(b)", "3"]


def test_markdown_headings_and_bold_numbers_are_clauses():
    text = (
        "# Terms\n\n## 1. Use\n\n**1.1.** Users may log in.\n\n**1.2**. Bots may not.\n\n**2. Fees**. None."
    )
    chunks = read(text).chunks
    assert [chunk.clause for chunk in chunks] == ["1.1", "1.2", "2"]
    assert text[chunks[1].start :].startswith("**1.2**")


def test_an_i_after_h_is_a_letter_unless_ii_follows():
    items = "1. Duties. Alder shall:\n" + "".join(f"({letter}) do task {letter};\n" for letter in "abcdefgh")
    assert cited(items + "(i) sweep;\n(j) dust.", "sweep") == "1(i)"
    nested = items + "(i) sweep;\n(ii) dust;\n(i) polish;\n(j) rest."
    assert [cited(nested, words) for words in ("sweep", "polish")] == ["1(h)(i)", "1(i)"]


def test_an_enumeration_inside_a_sentence_is_not_a_list_even_at_a_line_start():
    text = "1. Notice. Notice is given when (a) it is handed over at the office of the other party; or\n(b) posted."
    assert cited(text, "posted") == "1"


def test_a_numbered_list_inside_a_clause_does_not_restart_the_numbering():
    steps = "".join(f"{step}. Take step {step} with care.\n" for step in range(1, 7))
    text = (
        f"1. Scope\n1.1 Alder builds it.\n1.2 The steps are:\n{steps}1.3 Birch tests it.\n2. Fees\n2.1 None."
    )
    assert [cited(text, words) for words in ("step 4", "Birch tests")] == ["1.2(4)", "1.3"]


def test_a_roman_article_keeps_its_numeral():
    text = "ARTICLE III\nFEES\nFees are fixed.\n\nARTICLE IV\nTERM\nThe term is one year."
    assert cited(text, "one year") == "IV"


def test_a_filings_exhibit_number_is_not_a_part():
    assert cited("Exhibit 10.1\n\nLEASE\n\n1. Rent. Rent is due.\n2. Term. One year.", "One year") == "2"


def test_items_of_a_definition_do_not_borrow_the_clauses_number():
    text = (
        '1. Definitions\n"Goods" means:\n(a) nuts; and\n(b) bolts.\n"Price" means ten pounds.\n2. Sale. Done.'
    )
    assert cited(text, "bolts") == "1"


def test_japanese_and_chinese_articles_are_cited_as_written():
    japanese = "（目的）\n第一条　手続を定める。\n２　次の場合を除く。\n一　災害のとき。\n二　緊急のとき。\n"
    assert cited(japanese, "緊急") == "第一条第２項第二号"
    assert read(japanese).chunks[0].headings == ("目的",)
    assert cited("第一条 为了保护权益，制定本法。\n第二条 本法适用于合同。", "适用") == "第二条"


def test_a_list_may_follow_a_lead_in_that_ends_in_a_comma():
    letters = "".join(f"({letter}) Topic. It is so.\n\n" for letter in "abcdefg")
    text = (
        f"1. Warranties\n\n{letters}(h) Debarment. Under the Act,\n\n(i) nobody is debarred; and\n\n"
        "(ii) nobody is convicted.\n\n(i) Licences. Alder holds them all.\n\n2. Law. Ohio."
    )
    assert (cited(text, "nobody is debarred"), cited(text, "Alder holds")) == ("1(h)(i)", "1(i)")


def test_short_schedules_in_a_row_are_not_a_list_of_schedules():
    rows = "".join(f"{year} | {year} pounds\n" for year in range(2020, 2025))
    text = "1. Term. One year.\n2. Law. Ohio.\n\n" + "".join(
        f"Schedule {number}\n\nPrices for {goods}\n\n{rows}\n"
        for number, goods in enumerate(("Oats", "Rye", "Wheat"), 1)
    )
    assert cited(text, "Prices for Rye") == "Schedule 2"
