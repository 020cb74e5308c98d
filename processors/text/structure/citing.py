"""Which clause a mark belongs under, and the number by which a lawyer cites it."""

from collections.abc import Sequence

from processors.text.language.numerals import IROHA
from processors.text.structure.headings import GUESSED
from processors.text.structure.marks import Kind, Mark
from processors.text.structure.tree import Clause

_NUMBERED = (Kind.ARTICLE, Kind.SECTION)


def holds(clause: Clause, mark: Mark) -> bool:
    """Whether the open clause goes on past a mark of the frame or a heading."""
    held = clause.mark
    match clause.kind:
        case Kind.DOCUMENT:
            return True
        case Kind.PART:
            return mark.kind is not Kind.PART
        case Kind.DIVISION if mark.kind is Kind.DIVISION:
            return held.level < mark.level
        case Kind.DIVISION:
            return mark.kind in (*_NUMBERED, Kind.HEADING)
        case Kind.HEADING if mark.kind is Kind.HEADING:
            return held.level < mark.level
        case Kind.HEADING:
            # Only a heading that the format marks is sure enough to stand over numbered clauses.
            above = held.level < (mark.level or GUESSED) and clause.number is None
            return mark.kind in _NUMBERED and above
        case Kind.ARTICLE | Kind.SECTION if mark.kind is Kind.HEADING:
            return mark.level >= GUESSED or mark.level > (held.level or 1)
        case Kind.ARTICLE:
            return mark.kind is Kind.SECTION and (len(mark.number) == 1 or mark.number[0] <= held.number[0])
        case Kind.SECTION:
            deeper = len(mark.number) > len(held.number) and mark.number[: len(held.number)] == held.number
            return mark.kind is Kind.SECTION and deeper
        case Kind.SIGNATURES:
            return mark.kind is Kind.HEADING and mark.level >= GUESSED
    return False


def restarts_in_articles(frame: Sequence[Mark]) -> bool:
    """Whether each article counts its paragraphs from 1, as EU acts do, or the count runs through them."""
    firsts = []
    opened = False
    for mark in frame:
        if mark.kind is Kind.SECTION and opened and len(mark.number) == 1:
            firsts.append(mark.number == (1,))
        opened = mark.kind is Kind.ARTICLE
    return 2 * sum(firsts) > len(firsts)


def citation(mark: Mark, parent: Clause, restarts: bool) -> str | None:
    if mark.kind is Kind.PART:
        return mark.label
    if mark.kind is Kind.ITEM:
        return _item(mark, parent) if parent.number or parent.kind is Kind.RECITALS else None
    if mark.kind not in _NUMBERED:
        return parent.number
    above = {clause.kind: clause for clause in parent.lineage()}
    if mark.kind is Kind.SECTION and restarts and (article := above.get(Kind.ARTICLE)):
        if len(mark.number) == 1:
            return f"{article.number}({mark.label})"
        if Kind.SECTION in above and mark.number[:1] != article.mark.number:
            return f"{article.number}, {mark.label}"
    part = above.get(Kind.PART)
    return f"{part.number}, {mark.label}" if part else mark.label


def _item(mark: Mark, parent: Clause) -> str | None:
    if any(clause.kind is Kind.ENTRY for clause in parent.lineage()):
        # Every definition has its own (a), so the letter would name nothing.
        return parent.number
    if parent.kind is Kind.RECITALS:
        return f"{parent.number}, Recital {mark.label}" if parent.number else f"Recital {mark.label}"
    if mark.form == "項":
        return f"{parent.number}第{mark.label}項"
    if mark.form == "号":
        return f"{parent.number}{mark.label if mark.label in IROHA else f'第{mark.label}号'}"
    numbered = next(clause for clause in parent.lineage() if clause.mark.label)
    if numbered.kind is Kind.PART:
        return f"{parent.number}, {mark.label if mark.form == '.' else f'({mark.label})'}"
    return f"{parent.number}({mark.label})"
