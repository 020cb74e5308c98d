"""Sets aside the events that a stage cannot process, each with its cause."""

from collections.abc import Iterable, Set
from typing import Any

import structlog
from prometheus_client import Counter
from pydantic import ValidationError

from infra.elasticsearch.receipts import ReceiptStore
from schemas.errors import PrivityError, describe_invalid
from schemas.events.documents import DocumentChange
from schemas.events.internal import DeadLetter, PreparedDocument
from topics.declarations import DEAD_LETTERS, Lane
from topics.encoding import BlankMessageError, M, UnreadableMessageError
from topics.producer import Producer
from topics.reader import Record, readable_events
from topics.record import settled
from topics.sources.framing import key_text, named_outside
from topics.sources.translator import stated_fields

_BURIED = Counter("privity_dead_letters", "Events set aside since the process started.", ["lane"])
_LONGEST_KEY = 2048

log = structlog.get_logger()


class DeadLetters:
    def __init__(self, producer: Producer, receipts: ReceiptStore, known: Set[str] = frozenset()) -> None:
        """Leaves those with the `known` ids as they are, so that a replay or a rebuild undoes no dismissal."""
        self._known = known
        self._producer, self._receipts = producer, receipts

    async def readable(self, lane: Lane[M], records: Iterable[Record]) -> list[tuple[Record, M]]:
        """Returns the records that decode, and gives the others their dead letters."""
        events = []
        for record in records:
            try:
                events.append((record, lane.topic.codec.decode(record.translated())))
            except BlankMessageError:
                continue
            except UnreadableMessageError as error:
                await self.add(lane, record, str(error))
        return events

    async def add(self, lane: Lane[Any], record: Record, cause: str) -> None:
        await settled([record])
        event = next((event for _, event in readable_events(lane.topic, [record])), None)
        letter = DeadLetter(
            stage=lane.name,
            topic=lane.topic.name,
            partition=record.partition,
            offset=record.offset,
            key=event.key if isinstance(event, DocumentChange) else _key_of(record),
            cause=cause,
        )
        if letter.id not in self._known:
            await self._producer.send(DEAD_LETTERS, [letter])
            _BURIED.labels(lane.name).inc()
            log.warning("dead letter", partition=record.partition, offset=record.offset, cause=cause)
        if isinstance(event, DocumentChange | PreparedDocument):
            await self._receipts.fail(event.revision(), cause)

    async def close(self, lane: Lane[Any], partition: int, offset: int) -> None:
        place = {"stage": lane.name, "topic": lane.topic.name, "partition": partition, "offset": offset}
        await self._producer.send(
            DEAD_LETTERS, [DeadLetter.model_validate(place | {"cause": "", "state": "dismissed"})]
        )


def _key_of(record: Record) -> str | None:
    """Returns the record's key. Where it has none, it makes one of what it names, so that its tenant finds it."""
    if not (key := key_text(record.key)):
        fields = dict(stated_fields(record))
        tenant = fields.get("tenant") or next(
            (each.decode(errors="replace") for each, _ in named_outside(record)), ""
        )
        subject = fields.get("target") or fields.get("document") or ""
        key = f"{tenant}/{subject}".encode(errors="replace") if tenant else b""
    return key[:_LONGEST_KEY].decode(errors="replace") or None


def cause_of(error: Exception) -> str:
    if isinstance(error, PrivityError):
        return str(error)
    detail = describe_invalid(error) if isinstance(error, ValidationError) else str(error)[:200]
    return f"Unexpected {type(error).__name__}: {detail}"
