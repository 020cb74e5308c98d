import pytest

from processors.parsing.numbering import CLAUSE_NUMBER
from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.lineage.references import clauses_named
from processors.text.structure.clause_spans import clause_span
from tests.unit.processors.text.drafting import cited, read

BODY = "(a) A keeper shall hold a permit.\n\n(b) A breach is fined."


def numbers(text: str) -> list[str]:
    return list(dict.fromkeys(number for chunk in read(text).chunks for _, number in chunk.clauses))


def lines(*labels: str) -> str:
    return "\n\n".join(f"{label} The Tenant shall keep the garden tidy." for label in labels)


@pytest.mark.parametrize(
    ("form", "first", "second"),
    [
        ("§ {}. {}.", "14-101", "14-103"),
        ("§{}. {}", "1981", "1983"),
        ("Sec. {}. - {}.", "2-13", "2-14"),
        ("§ {} {}.", "240.10b-3", "240.10b-5"),
        ("§ {}. {}", "78i", "78j–1"),
        ("§ {}. {}", "5-1.1", "5-1.2"),
        ("{}. {}", "12A:2-107", "12A:2-201"),
        ("{}. {}", "1798.100", "1798.105"),
        ("Rule {}: {}", "10b-3", "10b-5"),
        ("SECTION {}. {}", "7-2-101", "7-2-140"),
        ("§ {}. {}", "396-a", "396-r"),
        ("[§{}] {}.", "7-1", "7-2"),
        ("## § {} {}", "12", "95"),
    ],
)
def test_a_code_is_cited_and_looked_up_by_its_own_numbers(form, first, second):
    heads = form.format(first, "Scope"), form.format(second, "Keeping of dogs")
    text = f"TOWN CODE\n\nARTICLE I\nANIMALS\n\n{heads[0]}\n\nIt applies in town.\n\n{heads[1]}\n\n{BODY}"
    assert (cited(text, "in town"), cited(text, "is fined")) == (first, f"{second}(b)")
    span = clause_span(text, read(text).chunks, f"§ {second.replace('–', '-')}")
    assert text[slice(*span)] == f"{heads[1]}\n\n{BODY}"


@pytest.mark.parametrize("head", ["§ 1983. Civil action", "42 U.S. Code § 1983 - Civil action"])
def test_one_section_may_be_the_whole_document(head):
    assert cited(f"{head}\n\n{BODY}", "is fined") == "1983(b)"


def test_a_codes_list_of_sections_is_not_its_sections_and_its_paragraphs_are_theirs():
    heads = "§ 3-1. Scope.\n§ 3-2. Dogs.\n\n"
    text = (
        f"CODE\n\n{heads}§ 3-1. Scope.\nIt applies.\n\n§ 3-2. Dogs.\n1. They are leashed.\n2. They are fed."
    )
    assert [cited(text, words) for words in ("Dogs", "applies", "fed")] == [None, "3-1", "3-2(2)"]


@pytest.mark.parametrize(
    "text",
    [
        "BRIEF\n\nThe claim arises under 42 U.S.C.\n§ 1983. The court erred under 28 U.S.C.\n§ 1331. It must go.",
        "AUTHORITIES\n\n§ 1983 Civil Action ........ 4, 5\n§ 1988 Fees ........ 7\n\nThe court erred.",
        "BRIEF\n\nIt is so.\n\nRule 12 Standard\n\nIt is met.\n\nRule 23 Class\n\nNo.\n\nRule 56 Test\n\nYes.",
        "Rule 26(f) Report\n\nThe parties met.",
        "Rule 10b5-1 Trading Plan\n\nThe broker shall sell.",
        "ANSWER\n\n1-5. Admitted.\n\n6-10. Denied.\n\n11-14. Denied.",
        "LOG\n\n2024-01-05. Met.\n\n2024-01-09. Rang.\n\n555-1234. Office.\n\n555-1299. Home.",
        "SIZES\n\n10-12 Small\n\n10-14 Large\n\nSections 14-16 Apply",
        "BRIEF\n\nThe law is this.\n\n§ 1981. Rights\n\nAll are equal.\n\n§ 1983. Action\n\n"
        + "It erred. " * 900,
    ],
)
def test_references_ranges_dates_and_sizes_are_no_sections(text):
    assert numbers(text) == []


def test_an_instrument_that_quotes_a_code_keeps_its_own_numbers():
    text = "1. Change. The code is to read:\n\n§ 4-1. Dogs.\n\nNone.\n\n§ 4-2. Cats.\n\nTwo.\n\n2. Start. At once."
    assert numbers(text) == ["1", "2"]
    appended = lines("1.", "2.") + "\n\nSchedule 1\n\n" + lines("§ 4-1.", "§ 4-2.", "§ 4-7.")
    assert numbers(appended)[:4] == ["1", "2", "Schedule 1", "Schedule 1, 4-1"]


@pytest.mark.parametrize(
    "labels",
    [
        "1. 2. 2.1 2.2 2.2A 2.2A.1 2.2A.2 2.2B 2.3 2A. 2A.1 2A.2 2A.2A 3.",
        "11. 12. 12ZA. 12ZB. 12A. 12AA. 12B. 13.",
        "1.1 1.2 1.2a 1.3",
    ],
)
def test_an_inserted_clause_has_its_own_number(labels):
    assert numbers(lines(*labels.split())) == [each.rstrip(".") for each in labels.split()]


def test_an_inserted_clause_is_no_part_of_the_one_before():
    text = lines("Section 1.", "Section 2.", "Section 2.1", "Section 2A.", "Section 2A.1", "Section 3.")
    chunks = read(text).chunks
    assert text[slice(*clause_span(text, chunks, "2"))] == lines("Section 2.", "Section 2.1")
    assert text[slice(*clause_span(text, chunks, "clause 2a"))] == lines("Section 2A.", "Section 2A.1")


@pytest.mark.parametrize("labels", ["a aa ab b ba c", "1 1A 1B 2", "i ii iia iii", "a a-1 b"])
def test_an_inserted_item_is_in_the_list_around_it(labels):
    text = lines("1.", *(f"({each})" for each in labels.split()), "2.")
    assert numbers(text) == ["1", *(f"1({each})" for each in labels.split()), "2"]


def test_an_address_a_size_or_a_list_of_doubled_letters_is_not_inserted():
    text = "1. Site. It is at:\n\n9A High Street\n\n2. Kit. It has:\n\n2G Modem\n\n2.5GB Memory\n\n3. End."
    assert numbers(text) == ["1", "2", "3"]
    assert "1(aa)" not in numbers(lines("1.", "(a)", "(aa)", "(bb)", "(b)", "2."))


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("§ 14-103(b) is repealed", ("14-103(b)",)),
        ("Sec. 2-14 and Rule 10b-5 go", ("2-14", "10b-5")),
        ("Clauses 2.2A and 12ZA go", ("2.2A", "12ZA")),
        ("Sections 14-16 go", ("14", "15", "16")),
        ("Sections 14-103 and 14-104 go", ("14-103", "14-104")),
        ("Section 1798.100(aa) goes", ("1798.100(aa)",)),
    ],
)
def test_an_amendment_can_name_them(words, named):
    assert clauses_named(words) == named


def test_a_federal_rule_is_found_by_its_short_number():
    assert clause_key("Rule 10b-5") in clause_keys(["240.10b-5(b)"])


@pytest.mark.parametrize(
    "label",
    ["§ 14-103.", "Sec. 2-14.", "§ 240.10b-5", "Rule 10b-5", "12A:2-201.", "2.2A.1", "12ZA.", "(ba)", "(1A)"],
)
def test_such_a_number_starts_a_paragraph(label):
    assert CLAUSE_NUMBER.fullmatch(label)


ANNEXES = (
    "Annex I\n\nSites: Leeds.\n\nAnnex II\n\n1. Locks. Doors are locked.\n\n2. Keys. Keys are counted.\n\n"
)
TERMS = "1. Service\n\n1.1 It runs.\n\n2. Fees\n\n2.1 Pay monthly.\n\nSchedule 1\n\n1. Rates. Ten.\n\n2. Tax. None."


@pytest.mark.parametrize("between", ["Signature | Name\n\n", "Standard Terms\n\n"])
def test_main_terms_after_a_cover_pages_annexes_are_in_no_annex(between):
    text = f"DATA AGREEMENT\n\nCover Page\n\nThe details follow.\n\n{ANNEXES}{between}{TERMS}"
    found = [cited(text, words) for words in ("counted", "monthly", "None")]
    assert found == ["Annex II, 2", "2.1", "Schedule 1, 2"]


def test_terms_that_are_an_annex_keep_its_name():
    text = f"ORDER FORM\n\nWe order ten.\n\nSigned for Alder\n\nAnnex A\n\nStandard Terms\n\n{TERMS}"
    assert cited(text, "monthly") == "Annex A, 2.1"
