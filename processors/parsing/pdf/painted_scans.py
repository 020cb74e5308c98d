"""Finds where paint was laid over the words of a scan, which has no characters to say that they are there."""

import numpy as np

from processors.parsing.appearance.unseen import LEAST_CONTRAST
from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import Drawing

_FEWEST_LETTERS, _LETTERS_OF_A_WORD = 2, 5
_PAPER = 150


def painted_over(canvas: Canvas, drawing: Drawing, redactions: list[Rect]) -> list[tuple[Rect, int]]:
    """Returns each such area of the PDF's plane, with about how many words it hides."""
    patches, pictures = drawing.patches, drawing.pictures
    paint = [
        patches[position]
        for position, under in overlaps([e.rect for e in patches], [e.rect for e in pictures]).items()
        # A scan may itself be several pictures, one over the other.
        if any(
            pictures[e].order < patches[position].order
            and _is_much_smaller(patches[position].rect, pictures[e].rect)
            for e in under
        )
    ]
    marked = [redactions[each] for each in overlaps(redactions, [each.rect for each in pictures])]
    if not (paint or marked):
        return []
    from processors.parsing.pages.ink import Ink

    shown, unpictured = canvas.picture, canvas.draw(without=[e for e in pictures if e not in paint])
    bare = canvas.draw(without=[*paint, *drawing.writings.values()], annotations=False)
    found = []
    for area in (*marked, *(each.rect for each in paint)):
        shares = canvas.to_shares.rect(*area)
        under = bare.within(shares).copy()
        if min(under.shape[:2]) > 3 and np.median(under) > _PAPER:
            # Where the scan makes a difference to what is shown, it can be seen.
            same = (
                np.abs(shown.within(shares).astype(int) - unpictured.within(shares)).max(axis=2)
                < LEAST_CONTRAST
            )
            under[~same & (area not in marked)] = 255
            if (letters := len(Ink(under, canvas.scale).letters())) >= _FEWEST_LETTERS:
                found.append((area, max(round(letters / _LETTERS_OF_A_WORD), 1)))
    return found


def _is_much_smaller(one: Rect, other: Rect) -> bool:
    return one.width * one.height < 0.6 * other.width * other.height
