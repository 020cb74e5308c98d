"""Nests the items of one clause: (a), (i), (A), (1), and definitions that have no number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from processors.text.language.numerals import readings
from processors.text.structure.marks import Footing, Kind, Mark

_DEEPEST = 8
_LOOK_AHEAD = 40
_PARAGRAPH = re.compile(r"\.[”’\"]?[ \t]*+\n\s*+(?=\S)|[;,][ \t]*+\n\s*+(?=provided\b|in each case\b|then\b)")
_HEADED_PARAGRAPH = re.compile(
    r"\.[ \t]*+\n\s*+(?=[A-Z][a-z]{3,}+(?: (?:and |of |& )?[A-Z][a-z]++){0,4}+\. +[A-Z])"
)
_AFTER_COMMA = re.compile(r",[ \t]*+\n[ \t]*+\n[ \t]*+\Z")
_GOES_ON = re.compile(r"(?:[;,]|\b(?:and|or))\s*+$")


@dataclass(slots=True)
class _List:
    series: str
    form: str
    value: int
    marks: list[Mark] = field(default_factory=list)


def nested(text: str, marks: Sequence[Mark], start: int, end: int) -> list[tuple[Mark, int]]:
    """The real items among the marks of the clause whose text is `start:end`, each with its depth from 1."""
    stack: list[_List] = []
    placed: list[tuple[Mark, tuple[_List, ...]]] = []
    # Enumerations inside a sentence are not items, even when a line happens to break before one.
    run_in: dict[str, int] = {}
    for position, mark in enumerate(marks):
        adjoins = not text[start : min(mark.start, start + 200)].strip()
        if mark.kind is Kind.ENTRY:
            # A definition on the line of its number is that clause, not an entry under it.
            if adjoins and mark.form != "note" and "\n" not in text[start : mark.start]:
                continue
            depth = next((depth for depth, open_ in enumerate(stack) if not open_.series), len(stack))
            stack[0 if mark.form == "note" else depth :] = [_List("", "", 0)]
        elif _runs_in(mark, run_in) or not _place(stack, marks, position, adjoins or _set_off(text, mark)):
            if mark.form == "()":
                run_in |= {
                    s: v for s, v in readings(mark.label).items() if v == run_in.get(s, 0) + 1 or v == 1
                }
            continue
        stack[-1].marks.append(mark)
        placed.append((mark, tuple(stack)))
        start, run_in = mark.end, {}
    # A list of one is a sentence's first enumerator, and its number would be wrong for the text after it.
    real = [(mark, lists) for mark, lists in placed if all(map(_is_real, lists))]
    return list(_with_tails(text, real, end))


def _set_off(text: str, mark: Mark) -> bool:
    """A lead-in may end in a comma, and then only the blank line shows that a list begins."""
    return mark.label in ("a", "i") and bool(_AFTER_COMMA.search(text, max(0, mark.start - 20), mark.start))


def _is_real(items: _List) -> bool:
    first = items.marks[0]
    sure = first.capital and first.footing is Footing.NEW_PARAGRAPH and first.form == "()"
    return len(items.marks) > 1 or sure or items.form in ("", "項")


def _runs_in(mark: Mark, run_in: dict[str, int]) -> bool:
    if mark.form != "()" or (mark.capital and mark.footing is Footing.NEW_PARAGRAPH):
        return False
    return any(run_in.get(series) == value - 1 for series, value in readings(mark.label).items())


def _place(stack: list[_List], marks: Sequence[Mark], position: int, adjoins: bool) -> bool:
    """Continues an open list with the mark or opens a new one, if it fits either way."""
    mark = marks[position]
    values = readings(mark.label)
    stands = Footing.NEW_PARAGRAPH if adjoins else mark.footing
    if mark.form == "項":
        # A Japanese article's first paragraph has no number.
        stack[:] = [_List("1", mark.form, values["1"])]
        return True
    if stands < (Footing.AFTER_STOP if mark.form == "." else Footing.UNCLEAR):
        return False
    if stands is Footing.UNCLEAR and not mark.capital and not stack:
        return False
    first = next((series for series, value in values.items() if value == 1), None)
    opens = stands is Footing.NEW_PARAGRAPH or (stands is Footing.AFTER_STOP and mark.capital)
    if not (first and opens and _second_comes_next(marks, position)):
        for step in (1, 2) if stands is Footing.NEW_PARAGRAPH and not first else (1,):
            for depth in reversed(range(len(stack))):
                items = stack[depth]
                if items.form == mark.form and values.get(items.series) == items.value + step:
                    items.value += step
                    del stack[depth + 1 :]
                    return True
    if not first or not opens:
        return False
    if stack and (stack[-1].series, stack[-1].form) == (first, mark.form):
        stack.pop()
    if len(stack) == _DEEPEST:
        return False
    stack.append(_List(first, mark.form, 1))
    return True


def _second_comes_next(marks: Sequence[Mark], position: int) -> bool:
    """After (h), an (i) is a roman numeral only when (ii) comes before another (i) or a (j)."""
    label = marks[position].label
    if label not in ("i", "I"):
        return False
    rivals = (label, label * 2, chr(ord(label) + 1))
    ahead = marks[position + 1 : position + _LOOK_AHEAD]
    return next((mark.label for mark in ahead if mark.label in rivals), None) == label * 2


def _with_tails(
    text: str, placed: Sequence[tuple[Mark, tuple[_List, ...]]], end: int
) -> Iterator[tuple[Mark, int]]:
    """After a list, a paragraph is the parent's if the list was one sentence, or if it has a heading."""
    for position, (mark, lists) in enumerate(placed):
        yield mark, len(lists)
        following, below = placed[position + 1] if position + 1 < len(placed) else (None, ())
        last = mark is lists[-1].marks[-1] and len(below) <= len(lists)
        if last and mark.kind is Kind.ITEM:
            one_sentence = _GOES_ON.search(text[max(0, mark.start - 60) : mark.start])
            limit = following.start if following else end
            paragraph = (_PARAGRAPH if one_sentence else _HEADED_PARAGRAPH).search(text, mark.end, limit)
            if paragraph:
                yield Mark(paragraph.end(), paragraph.end(), Kind.TAIL), len(lists)
