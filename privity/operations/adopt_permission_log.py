"""Accepts the permission topic as it now is, and says what that gives up."""

import asyncio
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from more_itertools import map_reduce
from pydantic import BaseModel, computed_field

from privity.operations.rebuild.generations import first_catalog
from privity.operations.writer_schemas import begin_schemas_again
from privity.wiring.access import snapshots_of, views_folder
from privity.wiring.catalog import with_signing_key
from privity.wiring.connections import Connections
from processors.access.log_continuity import LogContinuity
from processors.access.rule import FOREVER
from processors.access.view_file import RECORD_COLUMNS, bookmark_of, connect, set_aside_unless_held
from schemas.model.catalog import Catalog
from schemas.times import as_time
from topics.admin import Admin
from topics.declarations import PERMISSION_CHANGES
from topics.encoding import UnreadableMessageError
from topics.reader import Record, read_range

# Any other can take access away: a move or a new member may land behind a wall. So can a grant with `until`, which
# replaces a later end.
_ONLY_GIVING = ("grant", "undeny", "unrestrict", "reinstate", "dismiss")


class LostEvent(BaseModel):
    """Describes a change that a view had folded, and that the log no longer holds."""

    offset: int
    time: datetime
    tenant: str | None = None
    op: str = "unreadable"
    target: str
    principals: tuple[str, ...] = ()
    matter: str | None = None
    actor: str | None = None
    reason: str | None = None
    until: str | None = None
    case: str | None = None
    former: tuple[str, ...] = ()
    # The log has a later event that says the same.
    sent_again: bool = False

    @computed_field  # type: ignore[prop-decorator]
    @property
    def detail(self) -> str:
        """Returns all that must be sent again beside the op and the target."""
        labelled = {"until": self.until, "case": self.case, "from": " ".join(self.former)}
        more = (f"{label} {text}" for label, text in labelled.items() if text)
        return " ".join(filter(None, (*self.principals, self.matter, *more)))

    @property
    def may_take_access(self) -> bool:
        return self.op not in _ONLY_GIVING or self.until is not None


async def adopt(connections: Connections, tell: Callable[[list[LostEvent]], None]) -> None:
    """Adopts the log. Every process then starts again, and sets its view aside if that is of another history.

    `tell` gets the lost events first, so that no failure can come between the operator and that list.
    """
    settings, admin, stores = connections.settings, connections.admin, connections.stores
    await admin.create_topics(settings.partitions, settings.replication)
    await begin_schemas_again(connections)
    catalog = await with_signing_key(
        connections, await stores.find_catalog() or await first_catalog(connections, has_history=True)
    )
    tell(await lost_events(connections, catalog))
    log = (await admin.shape(PERMISSION_CHANGES)).topic_id
    # Above the last one, whatever this machine's clock says.
    adopted = max(time.time(), catalog.adopted + 1)
    await snapshots_of(connections, catalog).erase(FOREVER)
    await stores.update_catalog(permission_log=log, adopted=adopted)
    for path in await other_histories(admin, views_folder(settings).glob("*.sqlite")):
        await asyncio.to_thread(set_aside_unless_held, path)


async def lost_events(connections: Connections, catalog: Catalog | None) -> list[LostEvent]:
    """Returns the lost changes that may have taken access away, as this home's views and the snapshots know them."""
    admin, folder = connections.admin, views_folder(connections.settings)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lost: dict[tuple[object, ...], LostEvent] = {}
    for path in await other_histories(admin, folder.glob("*.sqlite")):
        lost |= await _lost_from(admin, path)
    if catalog and catalog.signing_key:
        async for copy in snapshots_of(connections, catalog).copies(folder):
            if await other_histories(admin, [copy]):
                lost |= await _lost_from(admin, copy)
    return sorted(lost.values(), key=lambda event: (event.time, event.offset))


async def other_histories(admin: Admin, views: Iterable[Path]) -> list[Path]:
    """Returns the views that hold events which the log does not. A damaged one tells nothing."""
    found = []
    for path in sorted(views):
        with suppress(sqlite3.DatabaseError), closing(connect(path)) as view:
            if not await LogContinuity(admin).holds(bookmark_of(view)):
                found.append(path)
    return found


async def _lost_from(admin: Admin, path: Path) -> dict[tuple[object, ...], LostEvent]:
    start, end = (await admin.starts(PERMISSION_CHANGES))[0], (await admin.ends(PERMISSION_CHANGES))[0]

    def compare() -> dict[tuple[object, ...], LostEvent]:
        with closing(connect(path)) as view:
            missing = _missing(_folded(view), read_range(admin.cluster, PERMISSION_CHANGES, 0, start, end))
            lost = {each.content: event for each in missing if (event := _described(each)).may_take_access}
        alike = map_reduce(lost.values(), _meaning)
        for later in map(_described, read_range(admin.cluster, PERMISSION_CHANGES, 0, start, end)):
            for event in alike.get(_meaning(later), ()):
                event.sent_again |= later.time > event.time
        return dict(lost.items())

    return await asyncio.to_thread(compare)


def _folded(view: sqlite3.Connection) -> Iterator[Record]:
    """Yields the records that took effect, each with its translation, since its schema may be lost with it."""
    has_any = view.execute("SELECT 1 FROM pragma_table_info('events') WHERE name = 'translation'").fetchone()
    columns = f"{RECORD_COLUMNS}, {'translation' if has_any else 'NULL'}"
    for *row, translation in view.execute(
        f"SELECT {columns} FROM events WHERE status != 'ignored' ORDER BY offset"
    ):
        record = Record(*row)
        record.translation = translation
        yield record


def _missing(folded: Iterable[Record], log: Iterator[Record]) -> Iterator[Record]:
    held = next(log, None)
    for record in folded:
        while held and held.offset < record.offset:
            held = next(log, None)
        if held is None or held.content != record.content:
            yield record


def _described(record: Record) -> LostEvent:
    place = {"offset": record.offset, "time": as_time(record.time)}
    try:
        event = PERMISSION_CHANGES.codec.decode(record.translation or record.translated())
    except UnreadableMessageError:
        return LostEvent.model_validate(place | {"target": (record.key or b"").decode(errors="replace")})
    return LostEvent.model_validate(event.model_dump() | place)


def _meaning(event: LostEvent) -> tuple[object, ...]:
    rest = (event.matter, event.until, event.case, frozenset(event.former))
    return event.tenant, event.op, event.target, frozenset(event.principals), *rest
