"""The query path, for every front door."""

import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass
from typing import Any

from processors.access.gate import Gate
from query_api.answers.answering import Answerer, grounds
from query_api.answers.drafting import Draft
from query_api.answers.monitoring import QualityMonitor
from query_api.conversations import Conversations
from query_api.live import Live
from query_api.metrics import DEGRADED, STEPS
from query_api.queries import AskReply, AskRequest, Query, SearchReply, SearchRequest, Sentence
from query_api.query_log import QueryLog, spans
from query_api.search.candidates import Candidate
from query_api.search.context import Search
from query_api.search.finding import Finder
from query_api.search.fusion import DEFAULT_ALPHA
from query_api.search.passages import passages
from query_api.search.screening import Screen
from query_api.search.selection import selection
from query_api.understanding.focus import Focus, focus
from query_api.understanding.lookups import wording
from query_api.understanding.plan import Plan, plan
from schemas.access import Asker, Clearance
from schemas.index import Wording
from schemas.names import Address

NOT_FOUND = "Nothing in the documents that you can read answers this."


@dataclass(frozen=True)
class QueryService:
    gate: Gate
    live: Live
    finder: Finder
    answerer: Answerer
    conversations: Conversations
    query_log: QueryLog
    monitor: QualityMonitor

    async def search(self, asker: Asker, request: SearchRequest) -> SearchReply:
        search = await self.cleared(asker, request, request.alpha)
        looking = focus(await self._planned(search, request, request.query))
        if not looking.found:
            looking = Focus(request.query if looking.missing else looking.topic, looking.places)
        _, candidates = await self._found(search, request, looking, request.k, request.rerank)
        results = await passages(search.corpus.indexes, candidates)
        await self.query_log.record(search.clearance, "search", request.query, spans(results))
        notes = [f"No document that you can read matches “{place.said}”." for place in looking.missing]
        return SearchReply(results=results, notes=notes, **_circumstances(search, looking))

    async def ask(self, asker: Asker, request: AskRequest) -> AskReply:
        whole = request.model_copy(update={"stream": False})
        (reply,) = [event async for event in self.answer(asker, whole) if isinstance(event, AskReply)]
        return reply

    async def answer(
        self, asker: Asker, request: AskRequest, may_write: bool = True
    ) -> AsyncGenerator[Sentence | AskReply]:
        """Each sentence if the request is to be streamed, and then the whole reply."""
        search = await self.cleared(asker, request)
        last = (
            await self.conversations.last_turn(asker, request.conversation) if request.conversation else None
        )
        planned = await self._planned(search, request, request.question)
        looking = focus(planned, last, last is None or self._admits(search.clearance, set(last.sources)))
        words, candidates = await self._found(search, request, looking, self.finder.reranking.depth, True)
        basis = grounds(looking, candidates, planned.across, request.filters.documents is not None)
        sources = {each.address for group in basis.groups for each in group}

        draft, slow = Draft(), request.stream or bool(self.answerer.writer and may_write)
        async with aclosing(
            self.answerer.sentences(search, words, basis.groups, draft, may_write)
        ) as sentences:
            async for sentence in sentences:
                if slow and not self._admits(await self.gate.clearance(asker, request.scopes), sources):
                    # What is left of the answer may rest on a document that has just been taken away.
                    async for event in self.answer(
                        asker, request.model_copy(update={"stream": False}), False
                    ):
                        yield event
                    return
                if request.stream:
                    await self.query_log.record(
                        search.clearance, "ask", request.question, spans(sentence.citations)
                    )
                    yield sentence

        if not (request.stream and draft.sentences):
            await self.query_log.record(search.clearance, "ask", request.question, spans(draft.citations))
        conversation = request.conversation or uuid.uuid4().hex
        await self.conversations.remember(
            asker,
            conversation,
            looking.topic,
            [place.documents for place in looking.places] if looking.found or not draft.sentences else [],
            [(each.tenant, each.document) for each in draft.citations],
            looking.inherited,
        )
        self.monitor.offer(search.corpus, words.words, draft)
        yield AskReply(
            status="answered" if draft.sentences else "not_found",
            answer=draft.text or NOT_FOUND,
            citations=draft.citations,
            conversation=conversation,
            notes=basis.notes,
            **_circumstances(search, looking),
        )

    async def cleared(self, asker: Asker, query: Query, alpha: float | None = None) -> Search:
        with STEPS.labels("barrier").time():
            clearance, corpus = await self.gate.clearance(asker, query.scopes), self.live.corpus
        screen = Screen(self.gate, corpus.indexes, clearance, query.filters.matters)
        where = selection(clearance, query.filters)
        return Search(corpus, clearance, where, screen, DEFAULT_ALPHA if alpha is None else alpha)

    async def _planned(self, search: Search, query: Query, question: str) -> Plan:
        with STEPS.labels("interpret").time():
            return await plan(search, question) if query.interpret else Plan(question, question)

    async def _found(
        self, search: Search, query: Query, looking: Focus, count: int, rerank: bool
    ) -> tuple[Wording, list[Candidate]]:
        inside = bool(looking.found) or query.filters.documents is not None
        words = wording(looking.topic, inside) if query.interpret else Wording(looking.topic)
        return words, await self.finder.find(
            search, words, [place.keys for place in looking.found], count, rerank
        )

    def _admits(self, clearance: Clearance, documents: set[Address]) -> bool:
        return self.gate.admitted(clearance, documents).keys() == documents


def _circumstances(search: Search, looking: Focus) -> dict[str, Any]:
    for part in search.degraded:
        DEGRADED.labels(part).inc()
    return {
        "named": [document for place in looking.found for _, document in place.documents],
        "permissions_offset": search.clearance.offset,
        "degraded": sorted(search.degraded),
        "confidence": "reduced" if search.degraded else "normal",
    }
