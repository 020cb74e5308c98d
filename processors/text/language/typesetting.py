"""Blanks out Markdown's marks, rules, dot leaders, page numbers, running footers and footnotes' marks."""

import re
from collections import Counter
from collections.abc import Iterator

from processors.text.language.note_marks import blank_note_marks
from processors.text.language.spans import Span, blanked

_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u200e\u200f\u202a-\u202f\u2066-\u2069\ufeff\r]")
_ODD_BREAK = re.compile("[\f\v\x85\u2028\u2029]")
_MARKUP = re.compile(r"\*\*(?<!\*\*\*)(?!\*)|___++|---++|===++|\.\.\.\.++|\. \. \.(?: \.)++")
_HASHES = re.compile(r"^#{1,6} ", re.MULTILINE)
_PAGE_NUMBER = re.compile(
    r"""\n[ \t]*+(?:
        (?:[-–—\[]\ ?)?(?:(?i:page)\ )?(?:[A-Z]-)?(?:\d{1,4}|[ivx]{1,5})
        (?:\ (?:of|/)\ \d{1,4})?(?:\ ?[-–—\]])?[ \t]*+(?=\n|\Z)
      | (?<=\ \ )\d{1,3}\ {3,}+(?=[a-z(]))""",
    re.VERBOSE,
)
_TRAILING_PAGE_NUMBER = re.compile(
    r"(?:(?<=\s\s)|(?<=[.;]\s)(?<!N[Oo]\.\s))-?\d{1,3}-?$|(?i:page) \d{1,4} of \d{1,4}$"
)
_PAGE_GAP = re.compile(r"\n(?:[ \t]*+\n){3,}+|\f")
_SHORTEST_PAGE = 200
_REPEATS_OF_A_FOOTER = 4


def blank_typesetting(text: str) -> str:
    """Returns a copy of the same length, so that an offset in it is an offset in the original."""
    text = blank_note_marks(_ODD_SPACE.sub(" ", text))
    text = blanked(text, _footers(text))
    text = _ODD_BREAK.sub("\n", text)
    markup = [match.span() for pattern in (_MARKUP, _HASHES) for match in pattern.finditer(text)]
    return blanked(text, [*markup, *_page_numbers(text)])


def _page_numbers(text: str) -> Iterator[Span]:
    previous = -_SHORTEST_PAGE
    for match in _PAGE_NUMBER.finditer(text):
        # Numbers that follow each other closely are a column of figures.
        if match.start() - previous >= _SHORTEST_PAGE:
            yield match.start() + 1, match.end()
        previous = match.end()


def _footers(text: str) -> Iterator[Span]:
    """Finds footers, which plain text has just above a form feed or a run of blank lines."""
    edges: list[tuple[str, int, int]] = []
    for gap in _PAGE_GAP.finditer(text):
        reach = max(0, gap.start() - 200)
        above = text[reach : gap.start()].rstrip()
        end = reach + len(above)
        if number := _TRAILING_PAGE_NUMBER.search(above, max(0, len(above) - 20)):
            yield reach + number.start(), end
        _, newline, line = above.rpartition("\n")
        if newline and len(line) > 12 and line[-1] not in ":;,":
            edges.append((line.strip("0123456789 "), end - len(line), end))
    repeats = Counter(line for line, _, _ in edges)
    common = max(_REPEATS_OF_A_FOOTER, len(edges) // 4)
    yield from ((start, end) for line, start, end in edges if repeats[line] >= common)
