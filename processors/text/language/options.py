"""Finds the options of a form: each tick box, with the words that it stands for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from processors.text.language.spans import Span, blanked, trimmed

BOXES = "☐☑☒"

_BOX = re.compile(f"[{BOXES}]")
# Empty brackets are also a blank to fill in, and a white square a bullet, unless others like them are ticked.
_TYPED_BOX, _TYPED_TICK = re.compile(rf"[{BOXES}□■]|\[ ?[ xX✓✔] ?\]"), re.compile(r"[☑☒■]|\[ ?[xX✓✔] ?\]")
_EMPTY = re.compile(r"[☐□]|\[ +\]")
_LABEL_END = re.compile(
    r"\n[ \t]*+\n| \| |(?<=[.;:?])[ \t]*+\n|^.{0,45}+\n(?![ \t]*+[a-z])|\n(?=[A-Z][\w /]{1,30}:|\d[\d.]*\.\d*\s)",
    re.MULTILINE,
)
_SENTENCE_END = re.compile(r"(?<=[a-z)]{2}[.;])\s")
_LEAD = re.compile(r"[\s|*•-]*+(?:\(?\w{1,3}[.)]|\d[\d.]*+)?[\s|]*+")
_BEFORE_A_LABEL = re.compile(r"(?s).*(?:[:?;]|[a-z]{2}\.| \|)\s(?=.*\w)")
_OWN_CELL = re.compile(rf"^[ |]*+[{BOXES}] \||\| [{BOXES}]$")
_YES = re.compile(r"(?i)\W*+yes\W*+")
_SKIPPED = re.compile(r"[\s|]{0,8}+")
_LONGEST = 800


@dataclass(frozen=True, slots=True)
class Option:
    start: int
    end: int
    is_ticked: bool


def options_in(text: str) -> Iterator[Option]:
    """Yields the options in order. A label follows its box, unless the line ends in a box and starts with words."""
    boxes = [match.span() for match in (_TYPED_BOX if _TYPED_TICK.search(text) else _BOX).finditer(text)]
    done = 0
    for at, (start, end) in enumerate(boxes):
        limit = min(boxes[at + 1][0] if at + 1 < len(boxes) else len(text), end + _LONGEST)
        reach = max(0, start - _LONGEST)
        line = text.rfind("\n", reach, start) + 1 or reach
        rest = text[start : start + _LONGEST].partition("\n")[0].rstrip(" \t|.")
        opens = bool(_LEAD.fullmatch(text, line, start))
        is_alone = done <= line and (at + 1 == len(boxes) or boxes[at + 1][0] > start + len(rest))
        if is_alone and _OWN_CELL.search(text[line:start] + rest):
            span = trimmed(text, max(line, done), start + len(rest))
        elif not opens and _TYPED_BOX.search(rest[-5:]) and rest[-1] in f"{BOXES}□■]":
            cut = _BEFORE_A_LABEL.match(text, max(line, done), start)
            span = trimmed(text, cut.end() if cut else max(line, done), end)
        else:
            span = trimmed(text, start, _label_end(text, end, limit, whole_paragraph=opens))
        done = span[1]
        yield Option(*span, is_ticked=not _EMPTY.fullmatch(text, start, end))


def blank_unticked(text: str) -> str:
    """Blanks each option that was not chosen, and a question whose "Yes" was not."""
    return blanked(text, (_with_its_question(text, each) for each in options_in(text) if not each.is_ticked))


def _label_end(text: str, start: int, limit: int, *, whole_paragraph: bool) -> int:
    skipped = _SKIPPED.match(text, start, limit)
    start = skipped.end() if skipped else start
    label = text[start:limit]
    ends = [_LABEL_END.search(label), None if whole_paragraph else _SENTENCE_END.search(label)]
    end = min(
        (each.end() if each[0][-1] == "\n" else each.start() for each in ends if each), default=len(label)
    )
    # The number or the bullet of the next option is no part of this one.
    last_line = label.rfind("\n", 0, end) + 1
    return start + (last_line if last_line and _LEAD.fullmatch(label, last_line, end) else end)


def _with_its_question(text: str, option: Option) -> Span:
    if not _YES.fullmatch(text, option.start, option.end):
        return option.start, option.end
    reach = max(0, option.start - _LONGEST)
    above = text[reach : option.start].rstrip()
    return reach + max(above.rfind("\n") + 1, above.rfind(". ", 0, -2) + 1), option.end
