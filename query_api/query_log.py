"""Records who was shown what. A reply that cannot be recorded is not sent."""

import uuid
from collections.abc import Iterable

import structlog

from query_api.metrics import STEPS
from schemas.events.internal import QueryRecord, Shown
from schemas.model.access import Clearance
from schemas.model.citations import Citation, Copy, Passage
from topics.declarations import QUERY_LOG
from topics.producer import Producer

_SPANS_A_RECORD = 5000


class QueryLog:
    def __init__(self, producer: Producer) -> None:
        self._producer = producer

    async def record(
        self, clearance: Clearance, route: str, question: str | None, shown: Iterable[Shown]
    ) -> None:
        record = QueryRecord(
            request_id=structlog.contextvars.get_contextvars().get("trace") or uuid.uuid4().hex,
            tenant=clearance.asker.tenant,
            user=clearance.asker.user,
            route=route,
            question=question,
            permissions_offset=clearance.offset,
            shown=tuple(dict.fromkeys(shown)),
        )
        # An export may have more spans than a message has room for.
        starts = range(0, len(record.shown) or 1, _SPANS_A_RECORD)
        parts = [
            record.model_copy(update={"shown": record.shown[at : at + _SPANS_A_RECORD]}) for at in starts
        ]
        with STEPS.labels("query log").time():
            await self._producer.send(QUERY_LOG, parts)


def shown_spans(citations: Iterable[Citation]) -> list[Shown]:
    return [
        Shown(
            tenant=each.tenant, document=each.document, version=each.version, start=each.start, end=each.end
        )
        for citation in citations
        for each in _with_attendants(citation)
    ]


def _with_attendants(citation: Citation) -> list[Citation | Copy]:
    return (
        [citation, *citation.definitions, *citation.copies] if isinstance(citation, Passage) else [citation]
    )
