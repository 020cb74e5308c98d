"""Takes a search or a question through the five steps: parse, resolve, retrieve, rank and answer."""

from dataclasses import dataclass, replace
from functools import partial

from query_api.families.asking.versions import asked_version
from query_api.families.families import Families
from query_api.metrics import STEPS
from query_api.permitted_index import IndexGate, PermittedIndex
from query_api.query.answer.amendments import (
    NO_SUCH_AMENDMENT,
    amendments_to_list,
    lacks_the_amendment,
    list_changes,
)
from query_api.query.answer.answerer import Answerer
from query_api.query.answer.changing_words import changes_first
from query_api.query.answer.evidence import Evidence, is_from_a_policy, weigh_evidence
from query_api.query.answer.in_force import in_force
from query_api.query.answer.passages import as_passages
from query_api.query.answer.summaries import summarise
from query_api.query.answer.terms import with_terms
from query_api.query.conversations import last_turn
from query_api.query.lists.listing import list_for
from query_api.query.lists.one_contract import names_one
from query_api.query.lists.reading import read_list
from query_api.query.load_shedding import LoadShedder
from query_api.query.models import AskRequest, DatedRequest, SearchReply, SearchRequest
from query_api.query.parse.question import ParsedQuestion, parse
from query_api.query.rank.findings import find
from query_api.query.rank.ranker import Ranker, Ranking, in_turn
from query_api.query.rank.signs import Measures
from query_api.query.replies import AskEvents, Replies, Results
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.resolve.in_families import include_amendments
from query_api.query.resolve.resolver import resolve_in_families
from query_api.query.retrieve.retriever import retrieve
from schemas.model.access import Asker
from schemas.model.conversations import Turn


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
            families = _families(index, request, request.query)
            with STEPS.labels("interpret").time():
                question = await parse(request.query, index, request.interpret)
                documents = (await resolve_in_families(question, index, families)).or_everywhere(
                    request.query
                )
            # A question's parts mostly share a subject, which one list of passages serves better than several.
            enquiries = documents.enquiries(in_parts=False)
            rankings = await self._rankings(
                enquiries, index, families, request.k, request.alpha, request.rerank
            )
            best = (await changes_first(in_turn(rankings)[: request.k], families, index))[: request.k]
            notes = [*documents.notes, *(note for each in rankings for note in each.measures.retrieved.notes)]
            results = Results(documents, await as_passages(best, index), notes, families.cards)
        return await self.replies.deliver_search(index, request, results, best)

    async def ask(
        self, asker: Asker, request: AskRequest, use_cache: bool, record: bool = True, use_llm: bool = True
    ) -> AskEvents:
        """Answers the question. Without `record`, the caller must put in the query log whatever it shows."""
        use_cache = use_cache and not request.conversation
        index = await self.gate.permitted_index(asker, request.scopes, request.filters, use_cache)
        if not (answer := await self.replies.cached_answer(index, request)):
            with self.load.admit(index.degraded):
                turn, families = (
                    await last_turn(index, request.conversation),
                    _families(index, request, request.question),
                )
                with STEPS.labels("interpret").time():
                    await include_amendments(families, index)
                    question = await parse(request.question, index, request.interpret)
                evidence = await self._list_or_evidence(question, turn, index, families, request.k)
                if self.answerer.reads(use_llm):
                    evidence = replace(
                        evidence, passages=await changes_first(evidence.passages, families, index)
                    )
            answer = self.answerer.answer(
                request.question, replace(evidence, relatives=families.cards), index, use_llm
            )
        ask_again = partial(self.ask, asker, use_cache=False, record=record, use_llm=False)
        return self.replies.deliver_answer(index, request, answer, ask_again, record)

    async def _list_or_evidence(
        self, question: ParsedQuestion, turn: Turn | None, index: PermittedIndex, families: Families, k: int
    ) -> Evidence:
        with STEPS.labels("interpret").time():
            asked = await read_list(question, index, families.as_of, turn)
            is_clear = asked is not None and asked.is_explicit and asked.is_plain and not asked.subject
            documents = ResolvedDocuments(question.text, question.text, interpret=True)
            if not is_clear or any(map(question.excludes, question.references)):
                documents = await resolve_in_families(question, index, families, turn)
        if (
            asked
            and not asked.is_explicit
            and (names_one(documents) or (asked.is_faint and documents.follows))
        ):
            asked = None
        evidence = None
        if not (asked and is_clear):
            evidence = await self._evidence(documents, index, families, k)
            # "Which contracts need the board's approval?" asks for a rule, which a policy gives.
            if not asked or (asked.of_agreements and is_from_a_policy(evidence, not asked.is_faint)):
                return evidence
        # A year in such a question is a condition, and picks no version.
        today = Families(index, families.as_of)
        excluded = (*asked.excluded, *documents.excluded)
        listing = await list_for(asked, excluded, today, index, self.ranker.cross_encoder)
        # "How many licences do we have?" may ask for a number that one contract gives.
        is_answered = evidence and evidence.status == "answered" and (asked.subject or asked.is_faint)
        if evidence and (is_answered or asked.noun.startswith("licen")) and not listing.documents:
            return evidence
        about = ResolvedDocuments(asked.text, asked.text, interpret=True, excluded=excluded)
        return Evidence(about, "answered", notes=listing.notes, listing=listing)

    async def _evidence(
        self, documents: ResolvedDocuments, index: PermittedIndex, families: Families, k: int
    ) -> Evidence:
        if lacks_the_amendment(documents, families):
            return Evidence(documents, "not_found", [], [NO_SUCH_AMENDMENT], [], False)
        if amendments := amendments_to_list(documents, families, documents.named or documents.discussed):
            return await list_changes(amendments, documents, families, index)
        if documents.task != "fact" and len(documents.named) > (documents.task == "comparison"):
            summary = await summarise(documents, families, index)
            return summary if documents.task == "comparison" else await in_force(summary, families, index)
        rankings = await self._rankings(documents.enquiries(), index, families)
        met = [each.document.revision.address for each in in_turn(rankings)]
        if not documents.names and (amendments := amendments_to_list(documents, families, met)):
            return await list_changes(amendments, documents, families, index)
        findings = [await find(self.ranker, each, index.degraded) for each in rankings]
        evidence = weigh_evidence(documents, findings, self.ranker.weights, index, k)
        return await in_force(await with_terms(evidence, families, index), families, index)

    async def _rankings(
        self,
        enquiries: list[ResolvedDocuments],
        index: PermittedIndex,
        families: Families,
        k: int = 0,
        alpha: float | None = None,
        rerank: bool = True,
    ) -> list[Ranking]:
        return [
            await self.ranker.rank(
                Measures(await retrieve(each, index, families, k, alpha)),
                index.degraded,
                rerank / len(enquiries),
            )
            for each in enquiries
        ]


def _families(index: PermittedIndex, request: DatedRequest, question: str) -> Families:
    as_of = request.as_of.isoformat()
    return Families(index, as_of, asked_version(question, as_of) if request.interpret else None)
