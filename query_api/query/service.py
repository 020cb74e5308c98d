"""Takes a search or a question through the five steps: parse, resolve, retrieve, rank and answer."""

from dataclasses import dataclass
from functools import partial

from query_api.metrics import STEPS
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query.answer.answerer import Answerer
from query_api.query.answer.evidence import Evidence, weigh_evidence
from query_api.query.answer.passages import as_passages
from query_api.query.answer.summaries import summarise
from query_api.query.conversations import last_turn
from query_api.query.load_shedding import LoadShedder
from query_api.query.models import AskRequest, SearchReply, SearchRequest
from query_api.query.parse.question import parse
from query_api.query.rank.findings import find
from query_api.query.rank.ranker import Ranker, Ranking, in_turn
from query_api.query.rank.signs import Measures
from query_api.query.replies import AskEvents, Replies, Results
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.resolve.resolver import resolve
from query_api.query.retrieve.retriever import retrieve
from schemas.model.access import Asker


@dataclass(frozen=True)
class QueryService:
    gate: IndexGate
    load: LoadShedder
    ranker: Ranker
    answerer: Answerer
    replies: Replies

    async def search(self, asker: Asker, request: SearchRequest, use_cache: bool) -> SearchReply:
        index = await self.gate.permitted_index(asker, request.scopes, request.filters, use_cache)
        if reply := await self.replies.cached_search(index, request):
            return reply
        with self.load.admit(index.degraded, request.rerank):
            with STEPS.labels("interpret").time():
                question = await parse(request.query, index, request.interpret)
                documents = (await resolve(question, index)).or_everywhere(request.query)
            # A question's parts mostly share a subject, which one list of passages serves better than several.
            enquiries = documents.enquiries(in_parts=False)
            rankings = await self._rankings(enquiries, index, request.k, request.alpha, request.rerank)
            best = in_turn(rankings)[: request.k]
            notes = [*documents.notes, *(note for each in rankings for note in each.measures.retrieved.notes)]
            results = Results(documents, await as_passages(best, index), notes)
        return await self.replies.deliver_search(index, request, results, best)

    async def ask(
        self, asker: Asker, request: AskRequest, use_cache: bool, record: bool = True, use_llm: bool = True
    ) -> AskEvents:
        """Answers the question. Without `record`, the caller must put in the query log whatever it shows."""
        use_cache = use_cache and not request.conversation
        index = await self.gate.permitted_index(asker, request.scopes, request.filters, use_cache)
        if not (answer := await self.replies.cached_answer(index, request)):
            with self.load.admit(index.degraded):
                turn = await last_turn(index, request.conversation)
                with STEPS.labels("interpret").time():
                    question = await parse(request.question, index, request.interpret)
                    documents = await resolve(question, index, turn)
                evidence = await self._evidence(documents, index, request.k)
            answer = self.answerer.answer(request.question, evidence, index, use_llm)
        ask_again = partial(self.ask, asker, use_cache=False, record=record, use_llm=False)
        return self.replies.deliver_answer(index, request, answer, ask_again, record)

    async def _evidence(self, documents: ResolvedDocuments, index: PermittedIndex, k: int) -> Evidence:
        if documents.task != "fact" and len(documents.named) > (documents.task == "comparison"):
            return await summarise(documents, index)
        rankings = await self._rankings(documents.enquiries(), index)
        findings = [await find(self.ranker, each, index.degraded) for each in rankings]
        return weigh_evidence(documents, findings, self.ranker.weights, index, k)

    async def _rankings(
        self,
        enquiries: list[ResolvedDocuments],
        index: PermittedIndex,
        k: int = 0,
        alpha: float | None = None,
        rerank: bool = True,
    ) -> list[Ranking]:
        return [
            await self.ranker.rank(
                Measures(await retrieve(each, index, k, alpha)), index.degraded, rerank / len(enquiries)
            )
            for each in enquiries
        ]
