"""A working copy of the text with the typesetting blanked out.

It has the same length as the original, so an offset in one is an offset in the other.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

Span = tuple[int, int]

_ODD_SPACE = re.compile("[\xa0\u2000-\u200b\u200e\u200f\u202f\ufeff\r]")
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
_TRAILING_PAGE_NUMBER = re.compile(r"(?:(?<=\s\s)|(?<=[.;]\s))-?\d{1,3}-?$|(?i:page) \d{1,4} of \d{1,4}$")
_PAGE_GAP = re.compile(r"\n(?:[ \t]*+\n){3,}+|\f")
_SHORTEST_PAGE = 200
_REPEATS_OF_A_FOOTER = 4


def plain(text: str) -> str:
    """The text without Markdown's marks, rules, dot leaders, page numbers and running footers."""
    text = _ODD_SPACE.sub(" ", text)
    text = blanked(text, _page_edges(text))
    text = _ODD_BREAK.sub("\n", text)
    marks = [match.span() for pattern in (_MARKUP, _HASHES) for match in pattern.finditer(text)]
    return blanked(text, [*marks, *_page_numbers(text)])


def blanked(text: str, spans: Iterable[Span]) -> str:
    """The text with spaces in place of the spans, which may overlap."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            parts += text[done:start], " " * (end - start)
            done = end
    return "".join([*parts, text[done:]])


def squeezed(text: str) -> str:
    return " ".join(text.split())


def _page_numbers(text: str) -> Iterator[Span]:
    previous = -_SHORTEST_PAGE
    for match in _PAGE_NUMBER.finditer(text):
        # Numbers that follow each other closely are a column of figures.
        if match.start() - previous >= _SHORTEST_PAGE:
            yield match.start() + 1, match.end()
        previous = match.end()


def _page_edges(text: str) -> Iterator[Span]:
    """Plain text shows a page break as a form feed or a run of blank lines, with the footer just above."""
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
