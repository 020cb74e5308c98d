"""Reads a court filing's caption as the parties, and then the case's number and title, which stand beside them."""

import re

from more_itertools import split_when

from processors.parsing.pages.geometry import Rect
from processors.parsing.pages.spans import Page, Span

_DIVIDERS = (")", "§", ":", "|", "*", "}")
_BETWEEN_THE_PARTIES = re.compile(r"(?i)[-– ]*(?:vs?\.?|versus|against)[-– ]*|in (?:re|the matter of)\b.*")
_FEWEST_DIVIDERS = 3


def gather_caption(page: Page) -> None:
    """Puts one span in the place of a caption that is parted by a line, or by a column of brackets."""
    versus = next(
        (span for span in page.spans if _BETWEEN_THE_PARTIES.fullmatch(span.text.rstrip(")§:|*}"))), None
    )
    if versus is None:
        return
    lines = (rule for rule in page.rules if rule.width < rule.height < 0.7 * page.height)
    beside = (
        e
        for e in (*_typed_lines(page), *lines)
        if e.left > versus.left and e.top < versus.baseline < e.bottom
    )
    if divider := min(beside, default=None):
        inside = {
            span for span in page.spans if divider.top < span.baseline <= divider.bottom and not span.cells
        }
        sides: tuple[list[Span], list[Span]] = [], []
        for span in (each for each in page.spans if each in inside):
            words = [
                e
                for e in span.words
                if e.text not in _DIVIDERS or not divider.grown(3, 0).holds(e.left, e.baseline)
            ]
            for is_right, side in enumerate(sides):
                some = [word for word in words if (word.left > divider.left) == is_right]
                side += [Span.of(some)] if some else []
        if all(sides):
            page.spans = [
                *(span for span in page.spans if span not in inside),
                Span.table([[side] for side in sides]),
            ]


def _typed_lines(page: Page) -> list[Rect]:
    marks = sorted(
        (word for span in page.spans for word in span.words if word.text in _DIVIDERS), key=lambda e: e.left
    )
    return [
        Rect.hull(word.rect for word in column)
        for column in split_when(marks, lambda a, b: b.left - a.left > 3)
        if len(column) >= _FEWEST_DIVIDERS
    ]
