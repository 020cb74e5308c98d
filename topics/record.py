"""Defines a record as it was read from a topic."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from topics.encoding import MARKER


class Translator(Protocol):
    """Reads a source topic's other framings. `topics.sources` has the one implementation."""

    def translate(self, record: "Record") -> bytes: ...

    def fields(self, record: "Record") -> list[tuple[str, Any]]: ...

    def unsettled(self, records: Sequence["Record"]) -> list["Record"]: ...

    def settle(self, records: Sequence["Record"]) -> None: ...


# Not frozen, which would make a burst of them three times slower to read.
@dataclass(slots=True)
class Record:
    partition: int
    offset: int
    # Milliseconds since 1970, by the broker's clock.
    time: int
    key: bytes | None
    value: bytes | None
    headers: Any = None
    translator: Translator | None = field(default=None, compare=False, repr=False)
    # The value in our own framing, once `translated` has found an event in another.
    translation: bytes | None = field(default=None, compare=False, repr=False)

    @property
    def content(self) -> tuple[int, int, bytes | None, bytes | None]:
        """Returns the record as it was sent, which is what a bookmark or a checkpoint vouches for."""
        return self.offset, self.time, self.key, self.value

    def translated(self) -> bytes | None:
        """Returns the value for a codec to decode, whatever its framing, or raises `UnreadableMessageError`.

        Unless the record is `settled`, this may wait for a writer's schema, and raise `UnavailableError`.
        """
        if self.translator is None or self.value is None or self.value.startswith(MARKER):
            return self.value
        self.translation = self.translation or self.translator.translate(self)
        return self.translation


async def settled(records: Sequence[Record]) -> None:
    """Returns once these records of one topic can be translated without waiting, as an event loop needs."""
    if records and (translator := records[0].translator) and translator.unsettled(records):
        await asyncio.to_thread(translator.settle, records)
