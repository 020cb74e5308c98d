"""Keeps what a lawyer has confirmed or corrected, and lays it over a row for as long as its sources are readable."""

from collections.abc import Collection
from datetime import UTC, datetime

from pydantic import BaseModel

from processors.text.language.amounts import amounts_in
from processors.text.language.dates import dates_in
from processors.text.language.durations import ISO_DURATION, durations_in
from processors.text.language.spans import squeezed
from query_api.errors import RefusalError
from query_api.permitted_saved import Folder
from query_api.review.footing import Footing
from query_api.review.models import Cell, Check, Column, NewCheck, ReviewRow
from schemas.events.documents import DocumentVersion
from schemas.names import Address, digest

_EXAMPLES = {
    "yes_no": "yes or no",
    "date": "a date such as 2028-06-30",
    "amount": "an amount such as £12,000",
}


class _SavedCheck(BaseModel):
    # None when it takes the earlier ones back.
    check: Check | None
    time: datetime
    # A hash of the cell as it was, and the documents that the lawyer had before them.
    cell: str
    sources: list[Address]


async def save_check(
    folder: Folder, footing: Footing, row: ReviewRow, column: Column, given: NewCheck
) -> str:
    """Returns the name that it is saved under."""
    cell, now = row.cells[given.column], datetime.now(UTC)
    if given.state != "corrected" and given.value is not None:
        raise RefusalError(
            "Only a correction has a value. Set `state` to `corrected`, or leave the value out."
        )
    value = _typed(given.value, column) if given.state == "corrected" else cell.value
    user = footing.index.clearance.asker.user
    check = given.state and Check(state=given.state, value=value, note=given.note, by=user, time=now)
    sources: list[DocumentVersion] = [row, *row.model_copy(update={"cells": [cell]}).sources()]
    name = f"{_prefix(footing, row.address)}{given.column}.{row.seal}"
    addresses = sorted({each.address for each in sources})
    await folder.put(name, _SavedCheck(check=check, time=now, cell=_hash(cell), sources=addresses), sources)
    return name


async def add_checks(folder: Folder, names: Collection[str], footing: Footing, row: ReviewRow) -> None:
    """Takes the names of the row's checks. Each cell gets the latest one that the asker may still see."""
    found = [
        (int(name.split(".")[2]), saved) for name in names if (saved := await folder.get(name, _SavedCheck))
    ]
    for column, saved in sorted(found, key=lambda each: each[1].time):
        if all(map(footing.has, saved.sources)):
            is_outdated = saved.cell != _hash(row.cells[column])
            check = saved.check and saved.check.model_copy(update={"is_outdated": is_outdated})
            # A confirmed value was copied from the document, whose words may since have been covered.
            is_copied = check and is_outdated and check.state == "confirmed"
            if check and is_copied and any(map(footing.has_covered_words, saved.sources)):
                check.value = None
            row.cells[column].check = check


def _prefix(footing: Footing, address: Address) -> str:
    return f"check.{footing.key(address)}."


def _hash(cell: Cell) -> str:
    words = (f"{each.validity} {squeezed(each.text)}" for each in cell.citations[:1])
    return digest(cell.status, str(cell.value), *words).hex()


def _typed(value: bool | str | None, column: Column) -> bool | str | None:
    """Null says that the document has no such thing."""
    if value is None or column.type in (None, "text"):
        return value
    words = str(value).strip()
    readings: dict[str, list[bool | str | None]] = {
        "yes_no": [{"yes": True, "true": True, "no": False, "false": False}.get(words.lower())],
        "date": ["perpetual"] if words == "perpetual" else [e.iso for e in dates_in(words) if e.has_day],
        "amount": [each.value for each in amounts_in(words)],
        "duration": [words] if ISO_DURATION.fullmatch(words) else [each.iso for each in durations_in(words)],
    }
    if len(found := readings[str(column.type)]) != 1 or found[0] is None:
        example = _EXAMPLES.get(str(column.type), "a duration such as 90 days or P90D")
        raise RefusalError(f"This column takes {example}, and “{words[:60]}” is not one.")
    return found[0]
