"""Looks at, retries and dismisses dead letters."""

import asyncio
import getpass
import uuid
from collections.abc import Sequence
from typing import Any

from privity.wiring.catalog import current_closures
from privity.wiring.connections import Connections
from schemas.errors import PrivityError
from schemas.events.documents import DocumentChange
from schemas.events.internal import DeadLetter, PreparedDocument
from schemas.events.permissions import PermissionChange
from schemas.names import DEFAULT_TENANT
from topics.backlog import open_dead_letters
from topics.declarations import DEAD_LETTERS, PERMISSION_CHANGES, TOPICS
from topics.encoding import UnreadableMessageError
from topics.reader import Record, read_range
from topics.record import settled
from topics.sources.translator import RefusedMessageError

_TOPICS = {topic.name: topic for topic in TOPICS}


async def select(connections: Connections, ids: Sequence[str] | None, tenant: str | None) -> list[DeadLetter]:
    """Returns the dead letters with these ids or, with no ids, all of them."""
    by_id = {
        letter.id: letter
        for letter in await open_dead_letters(connections.admin)
        if tenant is None or (letter.key or "").startswith(f"{tenant}/")
    }
    for unknown in set(ids or ()) - by_id.keys():
        raise PrivityError(f"There is no dead letter {unknown}. `privity dlq list` gives their ids.")
    return [by_id[each] for each in dict.fromkeys(by_id if ids is None else ids)]


async def event_of(connections: Connections, letter: DeadLetter) -> dict[str, Any] | None:
    """Returns the event's fields without its body, or None if it cannot be read."""
    try:
        event = _TOPICS[letter.topic].codec.decode((await _record(connections, letter)).translated())
    except UnreadableMessageError:
        return None
    fields: dict[str, Any] = event.model_dump(mode="json", exclude={"text", "content"}, exclude_defaults=True)
    return fields


async def retry(connections: Connections, letter: DeadLetter) -> None:
    """Sends the message again. If it fails again, it gets a new dead letter."""
    topic = _TOPICS[letter.topic]
    if topic is PERMISSION_CHANGES:
        raise PrivityError(
            f"{letter.id} is a permission event, which would now land after later ones and could undo them. "
            "Send what it meant as a new event, then dismiss it."
        )
    record = await _record(connections, letter)
    try:
        event = topic.codec.decode(record.translated())
    except RefusedMessageError:
        # Only this copy was refused, and a schema may be there for the next.
        event = None
    except UnreadableMessageError as error:
        raise PrivityError(
            f"{letter.id} can never succeed. {error} Have it published again, then dismiss it."
        ) from None
    if isinstance(event, DocumentChange | PreparedDocument):
        await connections.stores.receipts.fail(event.revision(), None)
    await connections.producer.write(topic, [(record.key, record.value)], record.headers)
    await connections.producer.send(DEAD_LETTERS, [letter.model_copy(update={"state": "retried"})])


async def reopen(connections: Connections, dead_letters: Sequence[DeadLetter]) -> None:
    """Reopens what the permission events among them keep closed, in whichever tenant that is."""
    if not (offsets := {letter.offset for letter in dead_letters if letter.topic == PERMISSION_CHANGES.name}):
        return
    dismissals = [
        PermissionChange(
            event_id=uuid.uuid4().hex,
            tenant=each.tenant or DEFAULT_TENANT,
            op="dismiss",
            offset=each.offset,
            actor=getpass.getuser(),
        )
        for each in await current_closures(connections)
        if each.offset in offsets
    ]
    await connections.producer.send(PERMISSION_CHANGES, dismissals)


async def dismiss(connections: Connections, letter: DeadLetter) -> None:
    """Gives the event up. Call `reopen` first, so that no failure leaves something closed without a dead letter."""
    await connections.producer.send(DEAD_LETTERS, [letter.model_copy(update={"state": "dismissed"})])


async def _record(connections: Connections, letter: DeadLetter) -> Record:
    records = read_range(
        connections.cluster, _TOPICS[letter.topic], letter.partition, letter.offset, letter.offset + 1
    )
    for record in await asyncio.to_thread(list, records):
        await settled([record])
        return record
    raise PrivityError(f"{letter.topic} no longer holds the event of {letter.id}.")
