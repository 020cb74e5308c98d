import csv
import random

import openpyxl
import pytest

from infra.settings import Settings
from privity.cli.reviews.columns import columns_of
from schemas.errors import PrivityError

LATE, FEE = "If it’s late, is the “Fee” due?", "Is the cap over £1,000?"
COLUMNS = [{"question": LATE, "type": None}, {"question": FEE, "type": "yes_no"}]


@pytest.fixture
def read(tmp_path):
    def columns(name, text=None, encoding="utf-8"):
        if text is not None:
            (tmp_path / name).write_text(text, encoding, newline="\r\n")
        return columns_of(None, tmp_path / name, Settings())

    return columns


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("notepad.txt", f"{LATE}\n\nyes/no: {FEE}", "utf-8"),
        ("word.txt", f"1.\t{LATE}\n(a)\tyes/no:\xa0{FEE}\n", "cp1252"),
        ("bullets.txt", f"Questions:\n\uf0b7\t{LATE}\n- Yes/No: {FEE}\n", "utf-8-sig"),
        ("unicode.txt", f'Question\tType\n"{LATE}"\t\n"{FEE}"\tyes/no\n\t\n', "utf-16"),
        ("typed.csv", f"{LATE}\nyes/no: {FEE}\n", "utf-8"),
        ("headed.csv", f"Question\n{LATE}\nyes/no: {FEE}\n", "utf-8"),
        ("commas.csv", f'"{LATE}",,\n,,\n"yes/no: {FEE}",,\n', "cp1252"),
        ("semicolons.csv", f"Lease review;;\nNo.;Type;Question\n1;;{LATE}\n2;Yes/No;{FEE}\n", "cp1252"),
        ("hinted.csv", f"sep=;\nRent;{LATE};\nCap;{FEE};yes/no\n", "utf-8-sig"),
    ],
)
def test_questions_are_the_same_however_they_were_saved(read, name, text, encoding):
    assert read(name, text, encoding) == COLUMNS


def test_a_workbook_gives_the_column_under_its_header(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Lease review"], [], ["Owner", "Question", "Type"], ["Ana", LATE], ["Ben", FEE, "yes/no"]):
        book.active.append(row)
    book.create_sheet("Read me", 0).append(["Prepared for Acme"])
    book.save(tmp_path / "a.xlsx")
    assert read("a.xlsx") == COLUMNS


def test_a_typed_list_keeps_its_own_quotes_and_numbers(read):
    lines = ['"Term" means what?', '"Who pays, and when?', "8.1 says what?", "§ 5 binds whom?", "Date"]
    assert read("a.txt", "\n".join(lines)) == [{"question": line, "type": None} for line in lines]


def test_any_column_that_a_spreadsheet_writes_comes_back(read, tmp_path):
    chance = random.Random(2)
    for _ in range(150):
        words = ["fee,", '"Term"', "due;", "£1,000", "café", "of\nthe"]
        asked = [f"Is {' '.join(chance.choices(words, k=3))} so?" for _ in range(chance.randint(1, 4))]
        padding = [""] * chance.randint(0, 2)
        rows = [[cell, *padding] for cell in ["Question"] * chance.randint(0, 1) + asked]
        with (tmp_path / "a.csv").open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter=chance.choice(",;\t")).writerows(rows)
        assert read("a.csv") == [{"question": each.replace("\n", " "), "type": None} for each in asked]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "Who pays?,When?\n", "Put the header Question"),
        ("a.csv", "Question,Type\nWho pays?,party\n", "the type 'party'"),
        ("a.xlsx", "Who pays?", "not a real Excel file"),
    ],
)
def test_a_file_that_is_unclear_is_refused_with_the_fix(read, name, text, cause):
    with pytest.raises(PrivityError, match=cause):
        read(name, text)
