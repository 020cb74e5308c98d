"""Reads the fields of a JSON object, or of an Avro record that a firm's own schema wrote."""

import io
import json
from functools import lru_cache
from typing import Any

import fastavro

from schemas.events.writer_schemas import WriterSchema
from topics.encoding import UnreadableMessageError, read_avro

_DEEPEST = 8


class Fields(list[tuple[str, Any]]):
    """Holds an object's names and values as they were written, a repeated name included."""


def json_fields(body: bytes) -> Fields:
    """Returns the object's fields, or those of its payload if it is Kafka Connect's envelope."""
    try:
        found = json.loads(body, object_pairs_hook=Fields)
    except json.JSONDecodeError as error:
        raise UnreadableMessageError(
            f"The JSON is damaged at character {error.pos}: {error.msg.removesuffix(' at')}."
        ) from None
    except (ValueError, RecursionError) as error:
        raise UnreadableMessageError(f"The JSON is damaged ({type(error).__name__}).") from None
    if isinstance(found, Fields) and len(found) == 2 and dict(found).keys() == {"schema", "payload"}:
        found = dict(found)["payload"]
    if not isinstance(found, Fields):
        raise UnreadableMessageError(
            "The JSON, or its envelope's payload, is not an object. "
            "For a line that is JSON already, give Kafka Connect its StringConverter."
        )
    return found


def avro_fields(body: bytes, writer: WriterSchema) -> Fields:
    schema = _parsed(writer.texts) if writer.format == "AVRO" else None
    if schema is None:
        raise UnreadableMessageError(
            f"The registry's schema {writer.id} is not one of an event in Avro or JSON. It is {writer.format[:20]}."
        )
    found = read_avro(io.BytesIO(body), schema)
    if not isinstance(found, dict):
        raise UnreadableMessageError(f"The registry's schema {writer.id} gave no record.")
    return Fields(found.items())


@lru_cache(256)
def _parsed(texts: tuple[str, ...]) -> Any:
    named: dict[str, Any] = {}
    try:
        schemas = [fastavro.parse_schema(json.loads(text), named) for text in texts]
        return schemas[-1] if _is_bounded(schemas[-1], named, _DEEPEST) else None
    # fastavro has no one error for a schema that is wrong, and none may stop the fold.
    except Exception:
        return None


def _is_bounded(schema: Any, named: dict[str, Any], depth: int) -> bool:
    """Returns whether reading takes no more than the bytes do. A cycle or an array of nulls could stop a process."""
    if isinstance(schema, list):
        return all(_is_bounded(each, named, depth) for each in schema)
    if isinstance(schema, str):
        return schema not in named or _is_bounded(named[schema], named, depth)
    inner = [field["type"] for field in schema.get("fields", ())]
    inner += [schema[name] for name in ("items", "values") if name in schema]
    if "items" in schema and _is_empty(schema["items"], named, depth):
        return False
    return depth > 0 and _is_bounded(inner, named, depth - 1)


def _is_empty(schema: Any, named: dict[str, Any], depth: int) -> bool:
    """Returns whether a value of this schema may take no bytes."""
    schema = named.get(schema, {"type": schema}) if isinstance(schema, str) else schema
    if isinstance(schema, list):
        return False
    if "fields" in schema:
        return depth <= 0 or all(_is_empty(field["type"], named, depth - 1) for field in schema["fields"])
    return bool(schema["type"] == "null" or schema.get("size") == 0)
