"""Nests the items of one clause: (a), (i), (A), (1), and definitions that have no number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from processors.text.language.numerals import inserted_after, ordinals
from processors.text.language.spans import preceding
from processors.text.structure.markers import Boundary, Kind, Marker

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
    style: str
    value: int
    markers: list[Marker] = field(default_factory=list)


def nest_items(text: str, markers: Sequence[Marker], start: int, end: int) -> list[tuple[Marker, int]]:
    """Returns the real items of the clause whose text is `start:end`, each with its depth from 1."""
    stack: list[_List] = []
    placed: list[tuple[Marker, tuple[_List, ...]]] = []
    # Enumerations inside a sentence are not items, even when a line happens to break before one.
    run_in: dict[str, int] = {}
    for position, marker in enumerate(markers):
        adjoins = not text[start : min(marker.start, start + 200)].strip()
        # A lead-in may end in a comma, and then only the blank line shows that a list begins.
        set_off = marker.label in ("a", "i") and bool(_AFTER_COMMA.search(preceding(text, marker.start, 20)))
        if marker.kind is Kind.ENTRY:
            # A definition on the line of its number is that clause, not an entry under it.
            if adjoins and marker.style != "note" and "\n" not in text[start : marker.start]:
                continue
            depth = next((depth for depth, open_ in enumerate(stack) if not open_.series), len(stack))
            stack[0 if marker.style == "note" else depth :] = [_List("", "", 0)]
        elif _runs_in(marker, run_in) or not _place(stack, markers, position, adjoins or set_off):
            if marker.style == "()":
                values = ordinals(marker.label).items()
                run_in |= {s: v for s, v in values if v in (1, run_in.get(s, 0) + 1)}
            continue
        stack[-1].markers.append(marker)
        placed.append((marker, tuple(stack)))
        start, run_in = marker.end, {}
    # A list of one is a sentence's first enumerator, and its number would be wrong for the text after it.
    real = [(marker, lists) for marker, lists in placed if all(map(_is_real, lists))]
    return list(_with_tails(text, real, end))


def _is_real(items: _List) -> bool:
    first = items.markers[0]
    sure = first.capital and first.boundary is Boundary.PARAGRAPH and first.style == "()"
    return len(items.markers) > 1 or sure or items.style in ("", "項")


def _runs_in(marker: Marker, run_in: dict[str, int]) -> bool:
    if marker.style != "()" or (marker.capital and marker.boundary is Boundary.PARAGRAPH):
        return False
    return any(run_in.get(series) == value - 1 for series, value in ordinals(marker.label).items())


def _place(stack: list[_List], markers: Sequence[Marker], position: int, adjoins: bool) -> bool:
    """Continues an open list with the marker or opens a new one, if it fits either way."""
    marker = markers[position]
    values = ordinals(marker.label)
    boundary = Boundary.PARAGRAPH if adjoins else marker.boundary
    if marker.style == "項":
        # A Japanese article's first paragraph has no number.
        stack[:] = [_List("1", marker.style, values["1"])]
        return True
    weakest = Boundary.UNCLEAR if marker.style != "." and (marker.capital or stack) else Boundary.SENTENCE
    if boundary < weakest:
        return False
    first = next((series for series, value in values.items() if value == 1), None)
    opens = boundary is Boundary.PARAGRAPH or (boundary is Boundary.SENTENCE and marker.capital)
    if not (first and opens and _second_comes_next(markers, position)):
        for step in (1, 2) if boundary is Boundary.PARAGRAPH and not first else (1,):
            for depth in reversed(range(len(stack))):
                items = stack[depth]
                if items.style == marker.style and values.get(items.series) == items.value + step:
                    items.value += step
                    del stack[depth + 1 :]
                    return True
    if not first or not opens:
        return boundary >= Boundary.SENTENCE and _insert(stack, markers, position)
    if stack and (stack[-1].series, stack[-1].style) == (first, marker.style):
        stack.pop()
    if len(stack) == _DEEPEST:
        return False
    stack.append(_List(first, marker.style, 1))
    return True


def _insert(stack: list[_List], markers: Sequence[Marker], position: int) -> bool:
    """Places an item such as (aa) or (1A) in the list whose last item it borrows its label from."""
    marker = markers[position]
    base = ordinals(inserted_after(marker.label) or "0")
    ahead = (each.label for each in markers[position + 1 : position + _LOOK_AHEAD])
    # (aa), (bb) and (cc) are a list of their own.
    if marker.label == "aa" and next((each for each in ahead if each in ("b", "bb")), None) == "bb":
        return False
    for depth in reversed(range(len(stack))):
        items = stack[depth]
        if items.style == marker.style and base.get(items.series) == items.value:
            is_doubled = marker.label != "aa" and len(set(marker.label)) == 1
            if is_doubled and not inserted_after(items.markers[-1].label):
                return False
            del stack[depth + 1 :]
            return True
    return False


def _second_comes_next(markers: Sequence[Marker], position: int) -> bool:
    # After (h), an (i) is a roman numeral only when (ii) comes before another (i) or a (j).
    label = markers[position].label
    if label not in ("i", "I"):
        return False
    rivals = (label, label * 2, chr(ord(label) + 1))
    ahead = markers[position + 1 : position + _LOOK_AHEAD]
    return next((marker.label for marker in ahead if marker.label in rivals), None) == label * 2


def _with_tails(
    text: str, placed: Sequence[tuple[Marker, tuple[_List, ...]]], end: int
) -> Iterator[tuple[Marker, int]]:
    """Gives the paragraph after a list to the parent, if it has a heading or the list was one sentence."""
    for position, (marker, lists) in enumerate(placed):
        yield marker, len(lists)
        following, below = placed[position + 1] if position + 1 < len(placed) else (None, ())
        if marker.kind is Kind.ITEM and marker is lists[-1].markers[-1] and len(below) <= len(lists):
            one_sentence = _GOES_ON.search(preceding(text, marker.start, 60))
            pattern = _PARAGRAPH if one_sentence else _HEADED_PARAGRAPH
            if paragraph := pattern.search(text, marker.end, following.start if following else end):
                yield Marker(paragraph.end(), paragraph.end(), Kind.TAIL), len(lists)
