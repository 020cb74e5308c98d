"""Decides which clause a marker belongs under, and the number by which a lawyer cites it."""

from collections.abc import Sequence
from itertools import pairwise

from processors.text.language.numerals import IROHA
from processors.text.structure.headings import GUESSED_LEVEL
from processors.text.structure.markers import Kind, Marker
from processors.text.structure.tree import Clause

_NUMBERED = (Kind.ARTICLE, Kind.SECTION)


def encloses(clause: Clause, marker: Marker) -> bool:
    """Tells whether the open clause goes on past a main clause's marker or a heading."""
    held = clause.marker
    match clause.kind:
        case Kind.DOCUMENT:
            return True
        case Kind.SCHEDULE:
            return marker.kind is not Kind.SCHEDULE
        case Kind.DIVISION | Kind.HEADING if marker.kind is clause.kind:
            return held.level < marker.level
        case Kind.DIVISION:
            return marker.kind in (*_NUMBERED, Kind.HEADING)
        case Kind.HEADING:
            # Only a heading that the format marks is sure enough to stand over numbered clauses.
            above = held.level < (marker.level or GUESSED_LEVEL) and clause.number is None
            return marker.kind in _NUMBERED and above
        case Kind.ARTICLE | Kind.SECTION if marker.kind is Kind.HEADING:
            return marker.level >= GUESSED_LEVEL or marker.level > (held.level or 1)
        case Kind.ARTICLE:
            return marker.kind is Kind.SECTION and (
                len(marker.number) == 1 or marker.number[0] <= held.number[0]
            )
        case Kind.SECTION:
            deeper = (
                len(marker.number) > len(held.number) and marker.number[: len(held.number)] == held.number
            )
            return marker.kind is Kind.SECTION and deeper
        case Kind.SIGNATURES:
            return marker.kind is Kind.HEADING and marker.level >= GUESSED_LEVEL
    return False


def restarts_in_articles(main: Sequence[Marker]) -> bool:
    """Tells whether each article counts its paragraphs from 1, as EU acts do."""
    firsts = [b.number for a, b in pairwise(main) if a.kind is Kind.ARTICLE and b.kind is Kind.SECTION]
    return 2 * firsts.count((1,)) > sum(len(number) == 1 for number in firsts)


def citation(marker: Marker, parent: Clause, restarts: bool) -> str | None:
    if marker.kind is Kind.SCHEDULE:
        return marker.label
    if marker.kind is Kind.ITEM:
        return _item(marker, parent) if parent.number or parent.kind is Kind.RECITALS else None
    if marker.kind not in _NUMBERED:
        return parent.number
    above = {clause.kind: clause for clause in parent.lineage()}
    if marker.kind is Kind.SECTION and restarts and (article := above.get(Kind.ARTICLE)):
        if len(marker.number) == 1:
            return f"{article.number}({marker.label})"
        if Kind.SECTION in above and marker.number[:1] != article.marker.number:
            return f"{article.number}, {marker.label}"
    schedule = above.get(Kind.SCHEDULE)
    return f"{schedule.number}, {marker.label}" if schedule else marker.label


def _item(marker: Marker, parent: Clause) -> str | None:
    if any(clause.kind is Kind.ENTRY for clause in parent.lineage()):
        # Every definition has its own (a), so the letter would name nothing.
        return parent.number
    if parent.kind is Kind.RECITALS:
        return f"{parent.number}, Recital {marker.label}" if parent.number else f"Recital {marker.label}"
    if marker.style == "項":
        return f"{parent.number}第{marker.label}項"
    if marker.style == "号":
        return f"{parent.number}{marker.label if marker.label in IROHA else f'第{marker.label}号'}"
    numbered = next(clause for clause in parent.lineage() if clause.marker.label)
    if numbered.kind is Kind.SCHEDULE:
        return f"{parent.number}, {marker.label if marker.style == '.' else f'({marker.label})'}"
    return f"{parent.number}({marker.label})"
