"""Finds the words that a text quotes, so that they are not read as its own."""

import re

from processors.text.language.spans import Span

_DOUBLE, _SINGLE = re.compile(r'["“”]'), re.compile(r"(?<![\w.])['‘](?=\S)|(?<=\S)['’](?!\w)")
_BLOCK = re.compile(r"(?m)(?:^[ \t]*+>.*\n?)++")
# These stand for no words at all, and so tell that a clause is deleted.
_PLACEHOLDER = re.compile(r"(?i)[\W\d]*(?:reserved|intentionally \w+(?: blank)?|not used)\W*")
_LONGEST = 6000


def quoted_spans(text: str) -> list[Span]:
    """Returns the outermost quotations, with their marks, in order."""
    doubles, singles = _paired(text, _DOUBLE), _paired(text, _SINGLE)
    blocks = [
        (match.start() + match[0].index(">"), match.start() + len(match[0].rstrip()))
        for match in _BLOCK.finditer(text)
    ]
    outermost = list[Span]()
    for start, end in sorted(
        [*(singles if len(singles) > len(doubles) else doubles), *blocks], key=lambda s: (s[0], -s[1])
    ):
        if not outermost or start >= outermost[-1][1]:
            outermost.append((start, end))
    return outermost


def masked(text: str, spans: list[Span]) -> str:
    """Returns the text with each quotation as one word of the same length, which keeps its closing stop."""
    parts, done = list[str](), 0
    for start, end in spans:
        if _PLACEHOLDER.fullmatch(text, start, end):
            continue
        stop = "." if end - start > 12 and text[start:end].rstrip("\"”'’").endswith(".") else ""
        parts += text[done:start], f'"{stop:X>{end - start - 2}}"'[: end - start]
        done = end
    return "".join([*parts, text[done:]])


def _paired(text: str, marks: re.Pattern[str]) -> list[Span]:
    spans, opened = list[Span](), list[int]()
    for match in marks.finditer(text):
        at = match.start()
        before, after = text[at - 1 : at] if at else " ", text[at + 1 : at + 2]
        if match[0] in "“‘" or (
            match[0] not in "”’" and (before.isspace() or before in "([:>*") and after.strip()
        ):
            # Each paragraph of a long quotation opens with a mark, and only the last one closes.
            if not (
                opened
                and text[max(at - 20, 0) : at].rstrip(" ").endswith("\n\n")
                and at - opened[-1] < _LONGEST
            ):
                opened.append(at)
        elif opened and at - (start := opened.pop()) < _LONGEST:
            spans.append((start, at + 1))
    return spans
