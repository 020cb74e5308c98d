"""Finds and lists the documents that an asker may read, by their cards."""

from query_api.documents.models import CardsReply, CardsRequest, DocumentCard
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import parse
from query_api.query.resolve.names import NameMatcher
from query_api.query_log import QueryLog
from schemas.events.internal import Shown


async def find_cards(index: PermittedIndex, request: CardsRequest, query_log: QueryLog) -> CardsReply:
    if request.query:
        matches = await NameMatcher(await parse(request.query, index), index).closest()
        documents, cursor = [each.document for each in matches[: request.limit]], None
    else:
        documents, cursor = await index.list_documents(request.limit, request.cursor)
    await query_log.record(index.clearance, "cards", request.query, (Shown.of(e.revision) for e in documents))
    families = Families(index, request.as_of.isoformat())
    await families.meet(documents)
    cards = [
        DocumentCard.of(each, validity=families.of(each.revision.address).validity(each.revision.address))
        for each in documents
    ]
    return CardsReply(documents=cards, next=cursor)
