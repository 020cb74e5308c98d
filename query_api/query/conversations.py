"""Keeps each conversation's last turn where every replica finds it, and only for its own user."""

import time
from collections.abc import Sequence

from query_api.errors import NotFoundError
from query_api.permitted_index import PermittedIndex
from query_api.query.resolve.documents import ResolvedDocuments
from schemas.model.citations import Citation
from schemas.model.conversations import Turn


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
    # A name that found no document, yet got an answer, was not a document's name.
    named = tuple(each.addresses for each in documents.names if documents.found or not cited)
    sources = tuple({*cited, *documents.inherited, *(address for each in named for address in each)})
    return Turn(
        topic=documents.topic, named=named, cited=cited, sources=sources, expires=int(time.time() + seconds)
    )
