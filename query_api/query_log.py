"""Records who was shown what. A reply that cannot be recorded is not sent."""

import uuid
from collections.abc import Iterable

import structlog
from more_itertools import chunked

from query_api.metrics import STEPS
from schemas.events.internal import QueryRecord, Shown
from schemas.model.access import Clearance
from schemas.model.citations import ChangedBy, Citation, Copy, Passage
from schemas.model.terms import Entry
from topics.declarations import QUERY_LOG
from topics.producer import Producer

_SPANS_A_RECORD = 5000


class QueryLog:
    def __init__(self, producer: Producer) -> None:
        self._producer = producer

    async def record(
        self, clearance: Clearance, route: str, question: str | None, shown: Iterable[Shown]
    ) -> None:
        request_id = structlog.contextvars.get_contextvars().get("trace") or uuid.uuid4().hex
        # An export may have more spans than a message has room for.
        parts = [
            QueryRecord(
                request_id=request_id,
                tenant=clearance.asker.tenant,
                user=clearance.asker.user,
                route=route,
                question=question,
                permissions_offset=clearance.offset,
                shown=tuple(some),
            )
            for some in list(chunked(dict.fromkeys(shown), _SPANS_A_RECORD)) or [[]]
        ]
        with STEPS.labels("query log").time():
            await self._producer.send(QUERY_LOG, parts)


def shown_spans(citations: Iterable[Citation]) -> list[Shown]:
    """Returns the citations' spans, with those of a passage's definitions and copies."""
    spans: list[Citation | Copy] = []
    for each in citations:
        spans += [each, *each.definitions, *each.copies] if isinstance(each, Passage) else [each]
    # Naming what changed a span shows none of its words.
    named = [shown_name(each.tenant, change) for each in spans for change in each.changed_by]
    return [*(Shown.of(each, each.start, each.end, each.revision) for each in spans), *named]


def shown_name(tenant: str, change: ChangedBy) -> Shown:
    return Shown(tenant=tenant, document=change.document, version=change.version, start=0, end=0)


def shown_entry(entry: Entry) -> Shown:
    return Shown(tenant=entry.tenant, document=entry.document, version=entry.version, start=0, end=0)
