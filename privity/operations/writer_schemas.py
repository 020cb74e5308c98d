"""Notices that the topic of writers' schemas is lost, by a copy of its first entry in the blob store."""

from typing import Any

from privity.wiring.connections import Connections
from schemas.errors import HOW_TO_RECOVER, NeedsOperatorError
from topics.admin import Admin
from topics.declarations import SOURCES, WRITER_SCHEMAS, Topic


async def check_schemas(connections: Connections) -> None:
    """Raises if the topic is lost. Starting it afresh would make every earlier event in JSON unreadable."""
    admin = connections.admin
    # Asked before the topic is, which another process may be making now.
    had_schemas = await connections.stores.blobs.has_mark(WRITER_SCHEMAS.name)
    if had_schemas and not await _has_records(admin, WRITER_SCHEMAS) and await _has_records(admin, *SOURCES):
        raise NeedsOperatorError(
            f"{WRITER_SCHEMAS.name} is lost, and it says how the events in JSON or registry framing were read. "
            f"{HOW_TO_RECOVER}"
        )


async def begin_schemas(connections: Connections, is_new: bool = False) -> None:
    await connections.keep_schemas(is_new)
    blobs, first = connections.stores.blobs, WRITER_SCHEMAS.codec.encode(connections.schemas.first_entry())
    if await blobs.marked(WRITER_SCHEMAS.name) != first:
        await blobs.mark(WRITER_SCHEMAS.name, first)


async def begin_schemas_again(connections: Connections) -> None:
    """Gives a lost topic its first entry back, so that JSON reads as before. The registry is asked for the rest."""
    if await _has_records(connections.admin, WRITER_SCHEMAS):
        return
    if first := await connections.stores.blobs.marked(WRITER_SCHEMAS.name):
        await connections.producer.write(WRITER_SCHEMAS, [(None, first)])
    await begin_schemas(connections)


async def _has_records(admin: Admin, *topics: Topic[Any]) -> bool:
    return any([await admin.exists(each) and any((await admin.ends(each)).values()) for each in topics])
