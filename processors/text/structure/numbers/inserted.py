"""Places the clauses that an amendment put in between two others: 2.2A, 2A, 2A.1 and 12ZA."""

import re
from collections.abc import Sequence

from processors.text.structure.markers import Boundary, Kind, Marker, in_order

_LETTERS = re.compile(r"[A-Za-z]+")


def is_inserted(marker: Marker) -> bool:
    return marker.kind is Kind.SECTION and any(part % 1 for part in marker.number)


def with_inserted(
    sections: Sequence[Marker], articles: Sequence[Marker], found: Sequence[Marker]
) -> list[Marker]:
    """Adds those of the `found` that stand right after the clause whose number they borrow."""
    kept: list[Marker] = []
    for marker in in_order(sections, articles, found):
        if not is_inserted(marker) or (kept and _fits_after(kept[-1], marker)):
            kept.append(marker)
    return [marker for marker in kept if marker.kind is Kind.SECTION]


def _fits_after(above: Marker, marker: Marker) -> bool:
    # "2A Main Street" and "3G Networks" have no stop, and a reference has no capital after it.
    if marker.boundary < (Boundary.SENTENCE if marker.capital else Boundary.PARAGRAPH):
        return False
    if not marker.capital and (marker.style != "." or len(marker.number) == 1):
        return False
    depth = max(at for at, part in enumerate(marker.number) if part % 1)
    *outer, own = marker.number[: depth + 1]
    if above.kind is Kind.ARTICLE:
        return above.label.upper() == marker.label.partition(".")[0].upper()
    if (
        len(above.number) <= depth
        or list(above.number[:depth]) != outer
        or int(above.number[depth]) != int(own)
    ):
        return False
    if above.number[depth] == own:
        return marker.number > above.number
    letter, before = (_LETTERS.findall(each.label)[-1:] or ["A"] for each in (marker, above))
    # One or two may have been repealed since.
    return letter[0][0] in "Zz" or ord(letter[0][0].upper()) - ord(before[0][0].upper().replace("Z", "A")) < 3
