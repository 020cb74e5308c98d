"""The query path, for every front door."""

import uuid
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from infra.live import LiveIndexes
from processors.access.gate import Gate
from query_api.cache import Cache
from query_api.filters import selection
from query_api.metrics import DEGRADED, STEPS
from query_api.permitted_index import Search
from query_api.post_filter import Screen
from query_api.query.answer.cited_text import CitedText
from query_api.query.answer.evidence import Grounds, grounds
from query_api.query.answer.passages import passages
from query_api.query.answer.step import Answerer
from query_api.query.conversations import Conversations
from query_api.query.load_shedding import LoadShedder
from query_api.query.models import AskReply, AskRequest, ScopedRequest, SearchReply, SearchRequest, Sentence
from query_api.query.parse.step import Plan, plan
from query_api.query.quality_monitor import QualityMonitor
from query_api.query.resolve.documents import Focus, focus
from query_api.query.retrieve.fusion import DEFAULT_ALPHA
from query_api.query.retrieve.step import Finder
from query_api.query_log import QueryLog, shown_spans
from schemas.events.documents import Revision
from schemas.events.internal import Shown
from schemas.model.access import Asker, Clearance
from schemas.model.citations import Citation, Passage
from schemas.names import Address, document_key

NOT_FOUND = "Nothing in the documents that you can read answers this."

_REPLIES_KEPT = 1000


@dataclass(frozen=True)
class QueryService:
    gate: Gate
    live: LiveIndexes
    load: LoadShedder
    finder: Finder
    answerer: Answerer
    conversations: Conversations
    query_log: QueryLog
    monitor: QualityMonitor
    _results: Cache[tuple[Focus, list[Passage]]] = field(
        default_factory=lambda: Cache("search", _REPLIES_KEPT)
    )
    _answers: Cache[tuple[Grounds, CitedText]] = field(default_factory=lambda: Cache("ask", _REPLIES_KEPT))

    async def search(self, asker: Asker, request: SearchRequest, fresh: bool = False) -> SearchReply:
        search = await self.cleared(asker, request, request.alpha, fresh)
        kept = await self._results.get(search, request)
        looking, results = kept or await self._searched(search, request)
        named = await self._named(search, looking)
        await self.query_log.record(search.clearance, "search", request.query, _shown(results, named))
        return SearchReply(
            results=results, notes=looking.notes, cached=bool(kept), **_circumstances(search, named)
        )

    async def ask(
        self, asker: Asker, request: AskRequest, fresh: bool = False, record: bool = True
    ) -> AskReply:
        """Without `record`, the caller must put in the query log whatever it shows of the reply."""
        whole = request.model_copy(update={"stream": False})
        (reply,) = [
            event
            async for event in self.answer(asker, whole, fresh, record=record)
            if isinstance(event, AskReply)
        ]
        return reply

    async def answer(
        self,
        asker: Asker,
        request: AskRequest,
        fresh: bool = False,
        may_write: bool = True,
        record: bool = True,
    ) -> AsyncGenerator[Sentence | AskReply]:
        """Each sentence if the request is to be streamed, and then the whole reply."""
        search = await self.cleared(
            asker, request, fresh=fresh or bool(request.conversation) or not may_write
        )
        whole = request.model_copy(update={"stream": False})
        kept = await self._answers.get(search, whole)
        basis, draft = kept or (await self._grounds(search, request), CitedText())
        slow = request.stream or bool(self.answerer.writer and may_write and not kept)
        async with aclosing(
            draft.again() if kept else self.answerer.sentences(search, basis, draft, may_write)
        ) as said:
            async for sentence in said:
                if slow and not self._admits(
                    await self.gate.clearance(asker, request.scopes), basis.addresses
                ):
                    # What is left of the answer may rest on a document that has just been taken away.
                    yield await anext(self.answer(asker, whole, may_write=False, record=record))
                    return
                if request.stream:
                    await self.query_log.record(
                        search.clearance, "ask", request.question, shown_spans(sentence.citations)
                    )
                    yield sentence
        if not kept:
            self._answers.put(search, whole, (basis, draft), basis.sources)
        yield await self._reply(search, request, basis, draft, bool(kept), record)

    async def cleared(
        self, asker: Asker, query: ScopedRequest, alpha: float | None = None, fresh: bool = True
    ) -> Search:
        """With `fresh`, the request uses no cache."""
        corpus = self.live.corpus
        with STEPS.labels("barrier").time():
            clearance = await self.gate.clearance(asker, query.scopes)
        return Search(
            corpus,
            clearance,
            selection(clearance, query.filters),
            Screen(self.gate, corpus.indexes, clearance, query.filters.matters),
            DEFAULT_ALPHA if alpha is None else alpha,
            None if fresh else await corpus.indexes.epochs.current(),
        )

    async def _searched(self, search: Search, request: SearchRequest) -> tuple[Focus, list[Passage]]:
        with self.load.query(search.degraded):
            if not request.rerank:
                search.degraded.discard("reranker")
            looking = focus(await self._planned(search, request, request.query))
            if looking.missing and not looking.found:
                looking = Focus(request.query, looking.places)
            _, candidates = await self.finder.find(search, request, looking, request.k, request.rerank)
            results = await passages(search.corpus.indexes, candidates)
        sources = [*looking.sources, *(each.key for one in candidates for each in (one, *one.copies))]
        self._results.put(search, request, (looking, results), sources)
        return looking, results

    async def _grounds(self, search: Search, request: AskRequest) -> Grounds:
        asker, conversation = search.clearance.asker, request.conversation
        with self.load.query(search.degraded):
            last = await self.conversations.last_turn(asker, conversation) if conversation else None
            planned = await self._planned(search, request, request.question, last is not None)
            looking = focus(planned, last, last is None or self._admits(search.clearance, set(last.sources)))
            depth, filtered = self.finder.reranking.depth, request.filters.documents is not None
            wording, candidates = await self.finder.find(search, request, looking, depth, True)
            basis = grounds(looking, wording, candidates, planned.across, filtered)
            if looking.assumed and not basis.groups:
                # The subject may have changed to a policy or a law. Another contract would be a look-alike.
                anew = focus(planned)
                wording, others = await self.finder.find(search, request, anew, depth, True)
                others = [each for each in others if not each.is_of_a_contract]
                if (changed := grounds(anew, wording, others, False, filtered)).groups:
                    basis, candidates = changed, others
        return replace(basis, considered=candidates[: request.k])

    async def _reply(
        self,
        search: Search,
        request: AskRequest,
        basis: Grounds,
        draft: CitedText,
        cached: bool,
        record: bool,
    ) -> AskReply:
        conversation, cited = request.conversation or uuid.uuid4().hex, draft.citations
        considered, named = (
            [each.whole() for each in basis.considered],
            await self._named(search, basis.focus),
        )
        # A stream's citations are recorded already, sentence by sentence.
        streamed = shown_spans(cited) if request.stream else []
        unlogged = [each for each in _shown([*cited, *considered], named) if each not in streamed]
        # First, so that a reply which fails here is not recorded as shown.
        await self.conversations.remember(search.clearance.asker, conversation, basis.focus, cited)
        if record and (unlogged or not cited):
            await self.query_log.record(search.clearance, "ask", request.question, unlogged)
        self.monitor.offer(search.corpus, basis.focus.topic, draft)
        return AskReply(
            status="answered" if cited else "not_found",
            answer=draft.text or NOT_FOUND,
            citations=cited,
            passages=considered,
            conversation=conversation,
            notes=basis.notes,
            cached=cached,
            **_circumstances(search, named),
        )

    async def _planned(
        self, search: Search, query: ScopedRequest, question: str, following_up: bool = False
    ) -> Plan:
        with STEPS.labels("interpret").time():
            return await plan(search, question, following_up) if query.interpret else Plan(question, question)

    async def _named(self, search: Search, looking: Focus) -> list[Revision]:
        """Returns the documents that the question was taken to name, as they are now."""
        readable = self.gate.admitted(
            search.clearance, (each for place in looking.found for each in place.documents)
        )
        keys = dict.fromkeys(
            document_key(*each) for place in looking.found for each in place.documents if each in readable
        )
        manifests = {key: search.screen.admitted[key][0] for key in keys if key in search.screen.admitted}
        manifests |= await search.corpus.indexes.manifests.get(keys.keys() - manifests.keys())
        return [manifests[key].revision for key in keys if key in manifests and manifests[key].card]

    def _admits(self, clearance: Clearance, documents: set[Address]) -> bool:
        return self.gate.admitted(clearance, documents).keys() == documents


def _shown(citations: Sequence[Citation], named: Sequence[Revision]) -> list[Shown]:
    """Even an id in `named` is a disclosure, which a span of the same document already covers."""
    quoted = shown_spans(citations)
    documents = {(each.tenant, each.document) for each in quoted}
    return quoted + [Shown.of(each, 0, 0) for each in named if (each.tenant, each.document) not in documents]


def _circumstances(search: Search, named: Sequence[Revision]) -> dict[str, Any]:
    for part in search.degraded:
        DEGRADED.labels(part).inc()
    return {
        "named": list(dict.fromkeys(each.document for each in named)),
        "permissions_offset": search.clearance.offset,
        "degraded": sorted(search.degraded),
        "confidence": "reduced" if search.degraded else "normal",
    }
