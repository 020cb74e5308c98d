"""Keeps each conversation's last turn where every replica finds it, and only for its own user."""

import time
from collections.abc import Sequence

from query_api.errors import NotFoundError
from query_api.permitted_index import PermittedIndex
from query_api.query.resolve.documents import ResolvedDocuments
from schemas.model.citations import Citation
from schemas.model.conversations import LONGEST_TOPIC, Turn


async def last_turn(index: PermittedIndex, conversation: str | None) -> Turn | None:
    if not conversation:
        return None
    if (turn := await index.last_turn(conversation)) is None or turn.expires < time.time():
        raise NotFoundError(
            "You have no such conversation, or it has expired. Ask without one to start anew."
        )
    return turn


def new_turn(documents: ResolvedDocuments, citations: Sequence[Citation], seconds: float) -> Turn:
    cited = tuple(dict.fromkeys(each.address for each in citations))
    named = [each.addresses for each in documents.names if each.addresses or each.certain]
    kinds = documents.look_alikes.union(*(each.kinds for each in documents.names))
    if not named and documents.look_alikes:
        named = [documents.discussed]
    # An answer from some other document shows that the subject has changed, or that the name was none.
    if cited and not any(cited[0] in each for each in (*named, documents.members, documents.related)):
        named, kinds = [], frozenset()
    sources = tuple({*cited, *documents.inherited, *(address for each in named for address in each)})
    return Turn(
        topic=f"{documents.earlier} {documents.topic}".strip()[-LONGEST_TOPIC:],
        named=tuple(named),
        cited=cited,
        kinds=kinds,
        sources=sources,
        excluded=tuple(documents.excluded),
        expires=int(time.time() + seconds),
    )
