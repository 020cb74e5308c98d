from pathlib import Path

import pytest

from processors.parsing.limits import Limits
from processors.parsing.plain import read_text_file
from schemas.errors import PrivityError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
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
