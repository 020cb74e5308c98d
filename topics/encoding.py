"""Writes and reads single-object Avro: two marker bytes, the writer's schema fingerprint, then the record."""

import io
import json
from importlib.resources import files
from typing import Any, Generic, TypeVar

import fastavro
from fastavro.schema import fingerprint, to_parsing_canonical_form
from pydantic import BaseModel, ValidationError

from schemas.errors import PrivityError, describe_invalid

M = TypeVar("M", bound=BaseModel)

MARKER = b"\xc3\x01"
_HEADER_BYTES = 10


class UnreadableMessageError(PrivityError):
    """Means that the message is not a valid event of its topic."""


class BlankMessageError(UnreadableMessageError):
    """Means that the message says nothing at all, as a file's blank line does."""


def _header(schema: Any) -> bytes:
    return MARKER + bytes.fromhex(fingerprint(to_parsing_canonical_form(schema), "CRC-64-AVRO"))


def read_avro(body: io.BytesIO, writer: Any, reader: Any = None) -> Any:
    """Returns the one record that fills the body."""
    try:
        fields = fastavro.schemaless_reader(body, writer, reader)
    except (EOFError, IndexError, ValueError, ArithmeticError, MemoryError) as error:
        raise UnreadableMessageError(f"The Avro record is damaged ({type(error).__name__}).") from None
    if body.read(1):
        raise UnreadableMessageError("The Avro record is damaged (bytes follow its end).")
    return fields


class Codec(Generic[M]):
    """Reads and writes one schema. A released form stays beside it as `NAME.RELEASE.avsc`, and is still read."""

    def __init__(self, name: str, model: type[M]) -> None:
        self._name, self.model = name, model
        forms = {
            file.name: fastavro.parse_schema(json.loads(file.read_bytes()))
            for file in files("schemas").iterdir()
            if file.name.startswith(f"{name}.") and file.name.endswith(".avsc")
        }
        self._schema = forms[f"{name}.avsc"]
        self._header = _header(self._schema)
        self._writers = {_header(schema): schema for schema in forms.values()}

    def encode(self, event: M) -> bytes:
        out = io.BytesIO()
        out.write(self._header)
        fastavro.schemaless_writer(out, self._schema, event.model_dump(), disable_tuple_notation=True)
        return out.getvalue()

    def body_start(self, value: bytes) -> int | None:
        """Returns where the record begins, if the message was written with this schema."""
        return _HEADER_BYTES if value[:_HEADER_BYTES] in self._writers else None

    def decode(self, value: bytes | None) -> M:
        """Reads our own framing. `Record.translated` gives a source's other framings in it."""
        if value is None:
            raise UnreadableMessageError(
                "The message has no value. A tombstone undoes nothing in this topic."
            )
        if not value.startswith(MARKER):
            raise UnreadableMessageError(
                "The message is not Avro in single-object encoding: it does not start with the bytes C3 01."
            )
        writer = self._writers.get(value[:_HEADER_BYTES])
        if writer is None:
            raise UnreadableMessageError(
                f"The message has the unknown schema fingerprint {value[2:_HEADER_BYTES].hex()}. "
                f"Write it with {self._name}.avsc."
            )
        fields = read_avro(
            io.BytesIO(value[_HEADER_BYTES:]), writer, None if writer is self._schema else self._schema
        )
        try:
            return self.model.model_validate(fields)
        except ValidationError as error:
            raise UnreadableMessageError(f"The event is invalid: {describe_invalid(error)}.") from None
        except RecursionError:
            raise UnreadableMessageError("The event is invalid: its JSON is nested too deeply.") from None
