"""Reads CSV and TSV, with whichever separator the saving program's locale chose."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from processors.parsing.allowance import Allowance
from processors.parsing.formats import MAX_CHARACTERS
from processors.parsing.sheets.rows import read_rows
from schemas.model.text import ParsedText

_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_SAMPLE_CHARACTERS = 100_000
_SAMPLE_ROWS = 200


def read_delimited(text: str) -> ParsedText:
    allowance = Allowance()
    allowance.earn(len(text))
    return read_rows((dict(enumerate(cells)) for cells in _rows(*find_separator(text))), allowance)


def find_separator(text: str) -> tuple[str, str]:
    """Returns the text, without any line that names its separator for Excel, and the separator."""
    csv.field_size_limit(MAX_CHARACTERS)
    if hint := _EXCEL_HINT.match(text):
        return text[hint.end() :], hint[1]
    # The comma comes last and loses ties, since decimal commas split a row evenly too.
    return text, max("\t;|,", key=lambda candidate: _evenness(text[:_SAMPLE_CHARACTERS], candidate))


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)


def _evenness(sample: str, separator: str) -> float:
    """Returns the share of rows that the separator splits into the same number of cells."""
    widths = [len(row) for row in islice(_rows(sample, separator), _SAMPLE_ROWS) if row]
    commonest = Counter(width for width in widths if width > 1).most_common(1)
    if not commonest:
        # In a single column, only the comma has been quoted.
        return 0.0 if separator == "," else -1.0
    share = commonest[0][1] / len(widths)
    return share if separator == "," or commonest[0][1] > 1 or len(widths) == 1 else -1.0
