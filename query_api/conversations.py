"""Keeps each conversation's last turn where every replica finds it, and only its own user."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from infra.stores.records import Records
from query_api.refusals import NotFoundError
from schemas.access import Asker
from schemas.conversations import Turn
from schemas.names import Address, digest


@dataclass(frozen=True)
class Conversations:
    turns: Records[Turn]
    seconds: float

    async def last_turn(self, asker: Asker, conversation: str) -> Turn:
        key = _key(asker, conversation)
        turn = (await self.turns.get([key])).get(key)
        if turn is None or turn.expires < time.time():
            raise NotFoundError(
                "You have no such conversation, or it has expired. Ask without one to start anew."
            )
        return turn

    async def remember(
        self,
        asker: Asker,
        conversation: str,
        topic: str,
        named: Sequence[Sequence[Address]],
        cited: Iterable[Address],
        inherited: Iterable[Address],
    ) -> None:
        shown = tuple(dict.fromkeys(cited))
        turn = Turn(
            topic=topic,
            named=tuple(map(tuple, named)),
            cited=shown,
            sources=tuple({*shown, *inherited, *(address for each in named for address in each)}),
            expires=int(time.time() + self.seconds),
        )
        await self.turns.put(_key(asker, conversation), turn)


def _key(asker: Asker, conversation: str) -> str:
    return digest(asker.tenant, asker.user, conversation).hex()
