"""Turns a source topic's JSON and registry Avro into our own framing, so that nothing else meets them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from more_itertools import map_reduce

from schemas.events.writer_schemas import WriterSchema
from schemas.names import DEFAULT_TENANT
from topics.declarations import SOURCES, Topic
from topics.encoding import MARKER, BlankMessageError, UnreadableMessageError
from topics.record import Record
from topics.sources.bodies import Fields, avro_fields, json_fields
from topics.sources.checks import event_of
from topics.sources.framing import NO_SCHEMA, Framing, framing_of, named_outside, schema_id_of
from topics.sources.kept_schemas import KeptSchemas

_BESIDE_THE_TENANT = {name for topic in SOURCES for name in topic.codec.model.model_fields} - {"tenant"}


class RefusedMessageError(UnreadableMessageError):
    """Means that the message could not be read when it was written, though a copy that is sent now may be."""


@dataclass(frozen=True)
class SourceTranslator:
    topic: Topic[Any]
    schemas: KeptSchemas

    def translate(self, record: Record) -> bytes:
        """Returns the event in our own framing, or raises `UnreadableMessageError` with the cause."""
        if (framing := framing_of(record)) is None:
            raise UnreadableMessageError(
                "The message is not a JSON object, nor Avro in single-object encoding or in a registry's framing."
            )
        if (entry := self._entry(record, framing)) is None:
            self.settle([record])
            return self.translate(record)
        if entry.refusal:
            raise RefusedMessageError(entry.refusal)
        if framing.is_blank:
            # With a key it may be meant as a tombstone.
            raise (UnreadableMessageError if record.key else BlankMessageError)("The message is blank.")
        event = event_of(self.topic.codec.model, _fields(record, framing, entry), record)
        try:
            return self.topic.codec.encode(event)
        except (ValueError, OverflowError):
            raise UnreadableMessageError(
                "The event has text that is not Unicode, or too large a number."
            ) from None

    def fields(self, record: Record) -> list[tuple[str, Any]]:
        """Returns the fields of a settled record in registry framing, unchecked, or none if they cannot be read."""
        framing = framing_of(record)
        entry = framing and framing.schema_id != NO_SCHEMA and self._entry(record, framing)
        try:
            return _fields(record, framing, entry) if framing and entry and not entry.refusal else []
        except UnreadableMessageError:
            return []

    def unsettled(self, records: Sequence[Record]) -> list[Record]:
        """Returns the records that cannot be translated without waiting."""
        return [
            each
            for each in records
            if each.value is not None
            and not each.value.startswith(MARKER)
            and (framing := framing_of(each))
            and self._entry(each, framing) is None
        ]

    def settle(self, records: Sequence[Record]) -> None:
        """Waits for the schemas that the records need, or raises `UnavailableError`."""
        for schema_id, some in map_reduce(self.unsettled(records), schema_id_of).items():
            self.schemas.settle(self.topic.name, schema_id, some)

    def _entry(self, record: Record, framing: Framing) -> WriterSchema | None:
        return self.schemas.entry(self.topic.name, framing.schema_id, record)


def stated_fields(record: Record) -> list[tuple[str, str]]:
    """Returns the texts among the fields of a value in another framing, even if it is no valid event.

    The default tenant is among them if nothing names one, unless a field that we do not know might.
    """
    try:
        fields = (record.translator and record.translator.fields(record)) or json_fields(record.value or b"")
    except UnreadableMessageError:
        return []
    texts = [(name, value) for name, value in fields if isinstance(value, str)]
    given = {name for name, value in fields if value is not None}
    if given and given <= _BESIDE_THE_TENANT and not any(named_outside(record)):
        texts.append(("tenant", DEFAULT_TENANT))
    return texts


def _fields(record: Record, framing: Framing, writer: WriterSchema) -> Fields:
    body = (record.value or b"")[framing.body_start :]
    return json_fields(body) if writer.format == "JSON" else avro_fields(body, writer)
