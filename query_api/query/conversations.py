"""Keeps each conversation's last turn where every replica finds it, and only its own user."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from infra.elasticsearch.records import RecordStore
from query_api.errors import NotFoundError
from query_api.query.resolve.documents import Focus
from schemas.model.access import Asker
from schemas.model.citations import Citation
from schemas.model.conversations import Turn
from schemas.names import digest


@dataclass(frozen=True)
class Conversations:
    turns: RecordStore[Turn]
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
        self, asker: Asker, conversation: str, focus: Focus, citations: Sequence[Citation]
    ) -> None:
        cited = tuple(dict.fromkeys((each.tenant, each.document) for each in citations))
        # A name that found no document, yet got an answer, was not a document's name.
        named = tuple(place.documents for place in focus.places if focus.found or not cited)
        turn = Turn(
            topic=focus.topic,
            named=named,
            cited=cited,
            sources=tuple({*cited, *focus.inherited, *(address for each in named for address in each)}),
            expires=int(time.time() + self.seconds),
        )
        await self.turns.put(_key(asker, conversation), turn)


def _key(asker: Asker, conversation: str) -> str:
    return digest(asker.tenant, asker.user, conversation).hex()
