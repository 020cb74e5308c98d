import random
from pathlib import Path

import pytest

from processors.parsing.limits import Limits
from processors.parsing.plain import decode, read_text_file
from schemas.errors import PrivityError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", ["Who is the café's lessee?\nIs the fee over £500?\n", ""])
def test_a_text_file_is_read_in_any_configured_encoding(tmp_path: Path, text: str, encoding: str) -> None:
    path = tmp_path / "questions.txt"
    path.write_text(text, encoding, newline="\r\n")
    assert read_text_file(path, Limits().encodings) == text


def test_a_binary_file_is_refused_by_name(tmp_path: Path) -> None:
    path = tmp_path / "questions.txt"
    path.write_bytes(bytes(range(256)))
    with pytest.raises(PrivityError, match=r"questions\.txt is binary data"):
        read_text_file(path, Limits().encodings)


@pytest.mark.parametrize(
    "text", ["£5", "Fee: £100 a day", "Buyer’s", "José", "§ 14", "Is the tenant’s fee £5?"]
)
def test_a_short_windows_file_is_not_taken_for_japanese(text: str) -> None:
    assert decode(text.encode("cp1252"), Limits().encodings) == text


@pytest.mark.parametrize("text", ["第一条", "契約期間は？", "氏名,金額\n"])
def test_a_short_japanese_file_is_not_taken_for_western(text: str) -> None:
    assert decode(text.encode("cp932"), Limits().encodings) == text


def test_utf8_is_always_read_as_utf8_however_odd_its_characters() -> None:
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices("ab ?\n§£’é™½¶—☒甲ｶשׁ", k=chance.randint(1, 30)))
        assert decode(text.encode(chance.choice(["utf-8", "utf-8-sig"])), Limits().encodings) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_sign_at_the_end_of_a_long_file_decides(encoding: str) -> None:
    text = "The Supplier shall keep records.\n" * 10_000 + "The fee is £5."
    assert decode(text.encode(encoding), Limits().encodings) == text


def test_files_joined_end_to_end_lose_every_mark() -> None:
    assert decode("Who?\n".encode("utf-8-sig") * 2, Limits().encodings) == "Who?\nWho?\n"


def test_the_setting_names_other_encodings() -> None:
    assert decode("Договор".encode("cp1251"), ("utf_8", "utf_16", "cp1251")) == "Договор"


@pytest.mark.parametrize(
    ("declared", "real", "text"),
    [
        ("iso-8859-1", "cp1252", "The Buyer’s fee is £5."),
        ("iso-8859-1", "utf-8", "The Buyer’s fee is £5."),
        ("utf-8", "cp1252", "The Buyer’s fee is £5."),
        ("utf-16", "utf-8", "The Buyer’s fee is £5."),
        ("iso-8859-2", "iso-8859-2", "Łódź"),
        ("shift_jis", "cp932", "①賃料"),
    ],
)
def test_a_page_is_read_as_it_declares_unless_that_is_wrong(parser, declared, real, text):
    assert parser.parse(f'<meta charset="{declared}"><p>{text}'.encode(real), "a.html").text == text
