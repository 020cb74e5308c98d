"""Lays a review's rows out as a table of text."""

from collections.abc import Iterator, Sequence

from query_api.review.models import Cell, Check, Column, ReviewRow
from query_api.spreadsheets import place_of, value_text


def table_of(columns: Sequence[Column], rows: Sequence[ReviewRow]) -> tuple[list[str], Iterator[list[str]]]:
    """Returns the headings and the lines. A column's value and check get cells only where there are any to give."""
    is_typed = [each.type not in (None, "text") for each in columns]
    is_checked = [any(row.cells[at].check for row in rows) for at in range(len(columns))]

    def spread(at: int, answer: str, value: str, source: str, check: str) -> list[str]:
        return [*[value] * is_typed[at], answer, source, *[check] * is_checked[at]]

    def line(row: ReviewRow) -> list[str]:
        parts = (
            spread(at, answer_of(cell), value_of(cell), source_of(cell, row.document), check_of(cell.check))
            for at, cell in enumerate(row.cells)
        )
        return [row.document, row.title, *(text for each in parts for text in each)]

    headings = (
        spread(at, "Words" if is_typed[at] else each.question, each.question, "Source", "Check")
        for at, each in enumerate(columns)
    )
    return ["Document", "Title", *(text for each in headings for text in each)], map(line, rows)


def value_of(cell: Cell) -> str:
    return value_text(cell.check.value if _is_corrected(cell) and cell.check else cell.value)


def answer_of(cell: Cell) -> str:
    if _is_corrected(cell):
        return f"corrected: {value_of(cell) or 'none'}"
    words = {"answered": cell.answer, "unsure": f"unsure: {cell.answer}", "not_found": "not found"}
    notes = cell.notes if cell.status != "not_found" else []
    return "\n".join([words[cell.status] + (" (reduced confidence)" if cell.degraded else ""), *notes])


def source_of(cell: Cell, document: str) -> str:
    return "\n".join(
        f"[{number}] {place_of(each, document)}" for number, each in enumerate(cell.citations, 1)
    )


def check_of(check: Check | None) -> str:
    if check is None:
        return ""
    earlier = f" (to {value_text(check.value) or 'none'})" * (check.state == "corrected")
    since = f"{earlier}, before the cell changed" * check.is_outdated
    return f"{check.state} by {check.by} on {check.time:%Y-%m-%d}{since}" + f": {check.note}" * bool(
        check.note
    )


def _is_corrected(cell: Cell) -> bool:
    return cell.check is not None and cell.check.state == "corrected" and not cell.check.is_outdated
