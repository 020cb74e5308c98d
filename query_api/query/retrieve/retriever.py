"""Finds the candidates: inside the likely documents and, unless a name is certain, across all the others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from more_itertools import map_reduce, unique_everseen

from processors.text.language.spans import squeezed
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.filters import Filters
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.fusion import fuse
from query_api.query.retrieve.look_ups import absent
from query_api.query.retrieve.query_terms import asks_for_the_preamble, query_terms
from query_api.query.retrieve.standings import successors_unseen, with_changed_clauses, with_standings
from schemas.model.conditions import AllOf, Among, Condition, NotAmong
from schemas.model.index import Hit, QueryTerms
from schemas.names import Address, document_key, hash63

_HITS_A_STORE, _CANDIDATES, _FURTHER_CANDIDATES, _FEW_CANDIDATES = 60, 40, 20, 4
# Each round fetches this many more than are wanted, so that copies do not shorten the list.
_SPARE = (6, 40, 200)
# The ranker orders the candidates, so the fusion only has to lose none that either store likes.
_EVEN = 0.5
_MOST_LIKELY, _MOST_THREADS = 4, 4


@dataclass(frozen=True)
class Retrieved:
    documents: ResolvedDocuments
    terms: QueryTerms
    candidates: list[Candidate]
    # The asker chose the fusion, or one store is down, and the candidates are already in that order.
    in_order: bool
    # A certain name, or a filter, chose the documents.
    is_confined: bool = False
    # The quoted phrases and the clauses that were looked up, and are not there.
    absent: Sequence[str] = ()
    searched: str = ""

    @property
    def notes(self) -> list[str]:
        return [f"{self.searched} has {each}." for each in self.absent]


async def retrieve(
    documents: ResolvedDocuments,
    index: PermittedIndex,
    families: Families,
    count: int = 0,
    alpha: float | None = None,
) -> Retrieved:
    is_confined = documents.is_confined or index.filters.documents is not None
    terms, count = await _terms(documents, index, is_confined), max(count, _CANDIDATES)
    likely, allowed = _likely(documents), NotAmong("document", _hashes(documents.excluded))
    searches = list[tuple[Condition, int]]()
    if likely:
        inside = AllOf((Among("document", _hashes(likely)), allowed))
        searches.append((inside, count if documents.found else _FURTHER_CANDIDATES))
    if not documents.is_confined:
        searches.append((allowed, count))
    found = list[Candidate]()
    with STEPS.labels("retrieve").time():
        for where, wanted in searches:
            found += await _distinct(index, terms, _EVEN if alpha is None else alpha, wanted, where)
        await families.meet(each.document for each in found)
        if unseen := successors_unseen(found, families):
            inside = AllOf((Among("document", _hashes(unseen)), allowed))
            found += await _distinct(index, terms, _EVEN if alpha is None else alpha, _FEW_CANDIDATES, inside)
    # The first search's scores are kept, since it looked deeper into its documents.
    once = [each for each in unique_everseen(found, lambda each: each.key) if documents.may_be_about(each)]
    once += await _replies_to(once, index)
    judged = await with_changed_clauses(
        await with_standings(once, documents.topic, families), terms, documents.members, families, index
    )
    candidates = _fold_copies(judged, {*documents.named, *documents.discussed})
    in_order = alpha is not None or "vectors" in index.degraded
    lacking, searched = absent(terms, candidates, count), _searched(documents, index)
    return Retrieved(documents, terms, candidates, in_order, is_confined, lacking, searched)


async def _replies_to(candidates: Sequence[Candidate], index: PermittedIndex) -> list[Candidate]:
    """Returns the opening of the best emails of which only history was found, as a reply seldom repeats its words."""
    answered = {each.key.document_key for each in candidates if not each.chunk.quoted}
    history = (each for each in candidates if each.key.document_key not in answered)
    threads = list(unique_everseen(history, lambda each: each.key.document_key))[:_MOST_THREADS]
    openings = await index.other_chunks((each, 0) for each in threads) if threads else {}
    return [
        Candidate(key, each.document, each.chunk, 0)
        for key, each in openings.items()
        if not each.chunk.quoted
    ]


def _searched(documents: ResolvedDocuments, index: PermittedIndex) -> str:
    if documents.is_confined or any(each.of_a_contract for each in documents.found):
        return f"Nothing in “{documents.found[0].name}”"
    narrowed = documents.missing or documents.excluded or documents.look_alikes or index.filters != Filters()
    return "None of the documents that were searched" if narrowed else "No document that you can read"


def _likely(documents: ResolvedDocuments) -> list[Address]:
    weighty = [address for address, each in documents.weights.items() if each.is_likely]
    return [*documents.pointed_to, *weighty[:_MOST_LIKELY]]


async def _terms(documents: ResolvedDocuments, index: PermittedIndex, is_confined: bool) -> QueryTerms:
    terms = query_terms(documents, within=is_confined)
    if not (documents.found and asks_for_the_preamble(documents.topic)):
        return terms
    named = await index.documents(documents.named[:3])
    summaries = (card.summary for each in named.values() if (card := each.manifest.card))
    openings = tuple(" ".join(summary.split()[:8]) for summary in summaries if summary)
    return replace(terms, openings=openings, only_looks_up=bool(openings))


async def _distinct(
    index: PermittedIndex, terms: QueryTerms, alpha: float, count: int, only: Condition
) -> list[Candidate]:
    for spare in _SPARE:
        found = await _fused(index, terms, alpha, count + spare, only)
        if len(set(map(_wording, found))) >= count or len(found) < count + spare:
            break
    return found


async def _fused(
    index: PermittedIndex, terms: QueryTerms, alpha: float, count: int, only: Condition
) -> list[Candidate]:
    def best(by_keywords: list[Hit], by_vectors: list[Hit]) -> list[Hit]:
        return fuse(by_keywords, by_vectors, 0 if "vectors" in index.degraded else alpha)[:count]

    return await index.search(terms, alpha, max(count, _HITS_A_STORE), only, best)


def _fold_copies(candidates: Sequence[Candidate], named: Collection[Address]) -> list[Candidate]:
    """Folds only the very same words into one candidate, so that a draft cannot hide the signed version."""
    alike = map_reduce(candidates, _wording)
    folded = []
    for same in alike.values():
        # Of two editions with the same clause, the later is the one to cite.
        cited = max(
            same,
            key=lambda each: (
                each.is_wanted,
                not each.chunk.quoted,
                each.document.revision.address in named,
                each.document.manifest.date or "",
            ),
        )
        copies = tuple(each for each in same if each is not cited)
        folded.append(
            replace(
                same[0],
                key=cited.key,
                document=cited.document,
                chunk=cited.chunk,
                handicap=cited.handicap,
                copies=copies,
            )
        )
    return folded


def _wording(candidate: Candidate) -> str:
    return squeezed(candidate.in_context)


def _hashes(addresses: Collection[Address]) -> set[int]:
    return {hash63(document_key(*address)) for address in addresses}
