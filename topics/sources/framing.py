"""Tells a record's framing from its bytes, and reads what its key and headers say of its tenant."""

import codecs
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from topics.encoding import MARKER
from topics.record import Record

# The schema id of JSON, which needs none.
NO_SCHEMA = ""

_SCHEMA_HEADER = "__value_schema_id"
_JSON = re.compile(b"(?:" + codecs.BOM_UTF8 + rb")?[ \t\r\n]*(?:(\{)|\Z)")
_PERMISSION_KEY = re.compile(rb"([^/]+)/((?:document|matter|group|user|tenant|token):.*|)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Framing:
    schema_id: str
    body_start: int = 0
    is_blank: bool = False


def framing_of(record: Record) -> Framing | None:
    """Returns None for our own framing, and for a value that is in none."""
    value = record.value
    if value is None or value.startswith(MARKER):
        return None
    if headers := {header for name, header in record.headers or () if name == _SCHEMA_HEADER}:
        # Of two that differ, Confluent's Python client takes the first and its Java client the last.
        found = _prefixed(headers.pop() or b"") if len(headers) == 1 else None
        return found and Framing(found.schema_id)
    if text := _JSON.match(value):
        return Framing(NO_SCHEMA, is_blank=not text[1])
    return _prefixed(value)


def schema_id_of(record: Record) -> str:
    return framing.schema_id if (framing := framing_of(record)) else NO_SCHEMA


def key_text(key: bytes | None) -> bytes:
    """Returns the string in a key, which a serializer may have written as JSON or in registry framing."""
    if not key:
        return b""
    if prefix := _prefixed(key):
        try:
            text, end = avro_string(key, prefix.body_start)
        except IndexError:
            return b""
        return text if end == len(key) else b""
    if key.startswith((b'"', b"{")):
        try:
            found = json.loads(key)
            return str.encode(found["payload"] if isinstance(found, dict) else found)
        except (KeyError, TypeError):
            return b""
        except (ValueError, RecursionError):
            pass
    return key


def named_outside(record: Record, document: str | None = None) -> Iterator[tuple[bytes, bytes | None]]:
    """Yields the tenant, and any target, that the key and each header name. A `document`'s key ends in its id."""
    key = key_text(record.key)
    if document is None:
        if found := _PERMISSION_KEY.fullmatch(key):
            yield found[1], found[2]
    elif (parts := key.partition(b"/"))[2] == document.encode():
        yield parts[0], parts[2]
    for name, header in record.headers or ():
        if name.lower() == "tenant" and header:
            yield header, None


def avro_string(value: bytes, at: int) -> tuple[bytes, int]:
    """Returns a string of up to 8,191 bytes, and the place after it."""
    length, at = (value[at], at + 1) if value[at] < 0x80 else (value[at] & 0x7F | value[at + 1] << 7, at + 2)
    if length & 1 or (end := at + (length >> 1)) > len(value):
        raise IndexError
    return value[at:end], end


def has_string(value: bytes, text: bytes) -> bool:
    """Returns whether the text stands whole among the bytes, as JSON or Avro would write it."""
    forms = (b'"%b"' % text, bytes([2 * len(text)]) + text if len(text) < 64 else text)
    return any(form in value for form in forms)


def _prefixed(value: bytes) -> Framing | None:
    """Reads a registry's prefix: the byte 0 and an id, which is a positive 32-bit number, or the byte 1 and a GUID."""
    if len(value) >= 5 and value[0] == 0 and value[1] < 0x80:
        return Framing(str(int.from_bytes(value[1:5])), 5)
    if len(value) >= 17 and value[0] == 1:
        return Framing(str(UUID(bytes=value[1:17])), 17)
    return None
