"""Decides which clause a marker belongs under, and the number by which a lawyer cites it."""

from collections.abc import Sequence
from itertools import pairwise

from processors.text.language.numerals import IROHA
from processors.text.structure.headings import GUESSED_LEVEL
from processors.text.structure.markers import CODE_STYLE, Kind, Marker
from processors.text.structure.tree import Clause

_NUMBERED = (Kind.ARTICLE, Kind.SECTION)


def encloses(clause: Clause, marker: Marker) -> bool:
    """Tells whether the open clause goes on past a main clause's marker or a heading."""
    outer, kind, number, level = clause.marker, marker.kind, marker.number, marker.level
    match clause.kind:
        case Kind.SCHEDULE:
            return kind not in (Kind.SCHEDULE, Kind.MAIN_TERMS)
        case Kind.DIVISION | Kind.HEADING if kind is clause.kind:
            return outer.level < level
        case Kind.DIVISION:
            return kind in (*_NUMBERED, Kind.HEADING)
        case Kind.HEADING if kind is Kind.QUOTED:
            return outer.level < GUESSED_LEVEL and clause.number is None
        case Kind.HEADING:
            # Only a heading that the format marks is sure enough to stand over numbered clauses.
            return kind in _NUMBERED and outer.level < (level or GUESSED_LEVEL) and clause.number is None
        case Kind.ARTICLE | Kind.SECTION if kind is Kind.HEADING:
            return level >= GUESSED_LEVEL or level > (outer.level or 1)
        case Kind.ARTICLE if kind is Kind.SECTION:
            return len(number) == 1 or int(number[0]) <= outer.number[0]
        case Kind.SECTION if kind is Kind.SECTION:
            return number != outer.number and number[: len(outer.number)] == outer.number
        case Kind.SIGNATURES:
            return kind is Kind.HEADING and level >= GUESSED_LEVEL
    return clause.kind is Kind.DOCUMENT


def restarts_in_articles(main: Sequence[Marker]) -> bool:
    """Tells whether each article counts its paragraphs from 1, as EU acts do."""
    counted = (marker for marker in main if marker.style != CODE_STYLE)
    firsts = [b.number for a, b in pairwise(counted) if a.kind is Kind.ARTICLE and b.kind is Kind.SECTION]
    return 2 * firsts.count((1,)) > sum(len(number) == 1 for number in firsts)


def citation(marker: Marker, parent: Clause, restarts: bool) -> str | None:
    if marker.kind is Kind.SCHEDULE:
        return marker.label
    if marker.kind is Kind.ITEM:
        return _item(marker.label, marker.style, parent)
    if marker.kind not in _NUMBERED:
        return parent.number
    above = {clause.kind: clause for clause in parent.lineage()}
    if marker.kind is Kind.SECTION and restarts and (article := above.get(Kind.ARTICLE)):
        if len(marker.number) == 1 and marker.style != CODE_STYLE:
            return f"{article.number}({marker.label})"
        if Kind.SECTION in above and marker.number[:1] != article.marker.number:
            return f"{article.number}, {marker.label}"
    schedule = above.get(Kind.SCHEDULE)
    return f"{schedule.number}, {marker.label}" if schedule else marker.label


def _item(label: str, style: str, parent: Clause) -> str | None:
    if any(clause.kind is Kind.ENTRY for clause in parent.lineage()):
        # Every definition has its own (a), so the letter would name nothing.
        return parent.number
    if parent.kind is Kind.RECITALS:
        return f"{parent.number}, Recital {label}" if parent.number else f"Recital {label}"
    if not parent.number:
        return None
    if style == "項":
        return f"{parent.number}第{label}項"
    if style == "号":
        return f"{parent.number}{label if label in IROHA else f'第{label}号'}"
    if next(clause for clause in parent.lineage() if clause.marker.label).kind is Kind.SCHEDULE:
        return f"{parent.number}, {label if style == '.' else f'({label})'}"
    return f"{parent.number}({label})"
