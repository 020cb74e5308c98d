"""Finds and lists the documents that an asker may read, by their cards."""

from dataclasses import dataclass

from query_api.documents.models import CardsReply, CardsRequest, DocumentCard
from query_api.permitted_index import Search
from query_api.query.parse.step import lexicon
from query_api.query.parse.words import split_words
from query_api.query.resolve.names import Router
from query_api.query_log import QueryLog
from schemas.events.internal import Shown

_PAGE = 500


@dataclass(frozen=True)
class Browsing:
    query_log: QueryLog

    async def cards(self, search: Search, request: CardsRequest) -> CardsReply:
        if request.query:
            query, used = await lexicon(search, request.query)
            fits = await Router(search, query, used, []).closest(
                [word for word in split_words(query) if word.has_content]
            )
            admitted, more = (
                [search.screen.admitted[fit.key.document_key] for fit in fits[: request.limit]],
                None,
            )
            found = [DocumentCard.of(*each) for each in admitted]
        else:
            found, more = await listed(search, request.limit, request.cursor)
        shown = [
            Shown(tenant=c.tenant, document=c.document, version=c.version, start=0, end=0) for c in found
        ]
        await self.query_log.record(search.clearance, "cards", request.query, shown)
        return CardsReply(documents=found, next=more)


async def listed(search: Search, limit: int, cursor: str | None) -> tuple[list[DocumentCard], str | None]:
    """The cursor always names a document that was returned, so it tells nothing of any other."""
    found: dict[str, DocumentCard] = {}
    cards = search.corpus.indexes.keywords.cards
    while len(found) <= limit and (page := await cards.listed(search.where, min(limit + 1, _PAGE), cursor)):
        await search.screen.check(key for _, key in page)
        for cursor, key in page:
            if (admitted := search.screen.admitted.get(key.document_key)) and admitted[0].card:
                found[cursor] = DocumentCard.of(*admitted)
    return list(found.values())[:limit], list(found)[limit - 1] if len(found) > limit else None
