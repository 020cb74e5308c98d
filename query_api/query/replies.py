"""Turns results into replies: caches them, records them in the query log, and remembers the conversation."""

import uuid
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from typing import Any

from query_api.cache import Cache
from query_api.candidates import Candidate
from query_api.metrics import DEGRADED
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query.answer.answerer import Answer
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.evidence import Evidence
from query_api.query.conversations import new_turn
from query_api.query.models import AskReply, AskRequest, ListedDocument, SearchReply, SearchRequest, Sentence
from query_api.query.quality_monitor import QualityMonitor
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query_log import QueryLog, shown_spans
from schemas.events.documents import Revision
from schemas.events.internal import Shown
from schemas.model.citations import Citation, Passage
from schemas.model.index import ChunkKey

# Each sentence if the request is streamed, and then the whole reply.
AskEvents = AsyncGenerator[Sentence | AskReply]

NOT_FOUND = "Nothing in the documents that you can read answers this."
_CACHE_SIZE = 1000


@dataclass(frozen=True)
class Results:
    documents: ResolvedDocuments
    passages: list[Passage]
    notes: list[str]
    # The cards that told which words apply.
    relatives: Sequence[ChunkKey]


@dataclass(frozen=True)
class Replies:
    gate: IndexGate
    query_log: QueryLog
    monitor: QualityMonitor
    conversation_seconds: float
    _searches: Cache[Results] = field(default_factory=lambda: Cache("search", _CACHE_SIZE))
    _answers: Cache[tuple[Evidence, CitedText]] = field(default_factory=lambda: Cache("ask", _CACHE_SIZE))

    async def cached_search(self, index: PermittedIndex, request: SearchRequest) -> SearchReply | None:
        found = await index.cache_get(self._searches, request)
        return await self._search_reply(index, request, found, cached=True) if found else None

    async def deliver_search(
        self, index: PermittedIndex, request: SearchRequest, results: Results, best: Sequence[Candidate]
    ) -> SearchReply:
        chunks = [each.key for one in best for each in (one, *one.copies)]
        index.cache_put(
            self._searches, request, results, [*results.documents.cards, *results.relatives, *chunks]
        )
        return await self._search_reply(index, request, results, cached=False)

    async def cached_answer(self, index: PermittedIndex, request: AskRequest) -> Answer | None:
        found = await index.cache_get(self._answers, _unstreamed(request))
        return Answer(*found, found[1].replay(), cached=True) if found else None

    async def deliver_answer(
        self,
        index: PermittedIndex,
        request: AskRequest,
        answer: Answer,
        ask_again: Callable[[AskRequest], Awaitable[AskEvents]],
        record: bool,
    ) -> AskEvents:
        """Yields the answer's events. A slow one crosses the barrier for each sentence, and may have to start again."""
        clearance, evidence = index.clearance, answer.evidence
        sources = evidence.sources

        async def is_revoked() -> bool:
            return not (await self.gate.permitted_index(clearance.asker, clearance.scopes)).may_read(sources)

        async with aclosing(answer.sentences) as sentences:
            async for sentence in sentences:
                if (request.stream or answer.by_language_model) and await is_revoked():
                    # What is left of the answer may rest on a document that has just been taken away.
                    yield await final_reply(await ask_again(_unstreamed(request)))
                    return
                if request.stream:
                    if shown := shown_spans(sentence.citations):
                        await self.query_log.record(clearance, "ask", request.question, shown)
                    yield sentence
        # A model may take long to say that it has nothing more.
        if answer.by_language_model and await is_revoked():
            yield await final_reply(await ask_again(_unstreamed(request)))
            return
        # A list rests on every document that it left out too.
        if not (answer.cached or evidence.listing):
            chunks = [
                *evidence.documents.cards,
                *evidence.relatives,
                *(each.key for each in evidence.candidates),
            ]
            index.cache_put(self._answers, _unstreamed(request), (evidence, answer.text), chunks)
        yield await self._ask_reply(index, request, answer, record)

    async def _search_reply(
        self,
        index: PermittedIndex,
        request: SearchRequest,
        results: Results,
        cached: bool,
    ) -> SearchReply:
        named = await _named(index, results.documents)
        await self.query_log.record(index.clearance, "search", request.query, _shown(results.passages, named))
        return SearchReply(
            results=results.passages, notes=results.notes, cached=cached, **_shared_fields(index, named)
        )

    async def _ask_reply(
        self, index: PermittedIndex, request: AskRequest, answer: Answer, record: bool
    ) -> AskReply:
        conversation, cited = request.conversation or uuid.uuid4().hex, answer.text.citations
        documents = answer.evidence.documents
        considered = [each.cite_whole() for each in answer.evidence.considered]
        named = await _named(index, documents)
        # A stream's citations are recorded already, sentence by sentence.
        streamed = shown_spans(cited) if request.stream else []
        listed = answer.evidence.listing.documents if answer.evidence.listing else None
        shown = [*_shown([*cited, *considered], [*named, *answer.evidence.noted]), *_shown_in(listed or ())]
        unlogged = [each for each in shown if each not in streamed] if streamed else shown
        # This comes first, so that a reply which fails here is not recorded as shown.
        await index.save_turn(conversation, new_turn(documents, cited, self.conversation_seconds))
        if record and (unlogged or not cited):
            await self.query_log.record(index.clearance, "ask", request.question, unlogged)
        self.monitor.offer(index, documents.topic, answer.text)
        return AskReply(
            status=answer.text.status,
            answer=answer.text.text or NOT_FOUND,
            citations=cited,
            passages=considered,
            documents=None if listed is None else list(listed),
            conversation=conversation,
            notes=answer.evidence.notes,
            cached=answer.cached,
            **_shared_fields(index, named),
        )


async def final_reply(events: AskEvents) -> AskReply:
    (reply,) = [event async for event in events if isinstance(event, AskReply)]
    return reply


def _unstreamed(request: AskRequest) -> AskRequest:
    return request.model_copy(update={"stream": False})


async def _named(index: PermittedIndex, documents: ResolvedDocuments) -> list[Revision]:
    """Returns the documents that the question was taken to name, as they are now."""
    found = await index.documents(address for each in documents.found for address in each.addresses)
    return [each.revision for each in found.values()]


def _shown(citations: Sequence[Citation], named: Sequence[Revision]) -> list[Shown]:
    """Returns what a reply discloses. Even an id in `named` does, unless a span of the same document covers it."""
    quoted = shown_spans(citations)
    documents = {each.address for each in quoted}
    return quoted + [Shown.of(each) for each in named if each.address not in documents]


def _shown_in(listed: Sequence[ListedDocument]) -> list[Shown]:
    """An agreement is named even where the words that are cited are an amendment's."""
    originals = (each for each in listed if each.document != each.citation.document)
    return shown_spans(each.citation for each in listed) + [
        Shown(tenant=each.citation.tenant, document=each.document, version=each.version, start=0, end=0)
        for each in originals
    ]


def _shared_fields(index: PermittedIndex, named: Sequence[Revision]) -> dict[str, Any]:
    for part in index.degraded:
        DEGRADED.labels(part).inc()
    return {
        "named": list(dict.fromkeys(each.document for each in named)),
        "permissions_offset": index.clearance.offset,
        "degraded": sorted(index.degraded),
        "confidence": "reduced" if index.degraded else "normal",
    }
