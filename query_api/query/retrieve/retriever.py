"""Finds the candidates: inside the documents of each name, or over all that the asker may read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from more_itertools import map_reduce

from query_api.candidates import Candidate
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.fusion import DEFAULT_ALPHA, fuse
from query_api.query.retrieve.query_terms import asks_for_the_preamble, query_terms
from schemas.model.conditions import AllOf, Among, Condition, NotAmong
from schemas.model.index import Hit, QueryTerms
from schemas.names import Address, document_key, hash63

_HITS_A_STORE, _LEAST_DEPTH = 50, 5
# Each round fetches this many more than are wanted, so that copies do not shorten the list.
_SPARE = (6, 40, 200)


@dataclass(frozen=True)
class Retrieved:
    documents: ResolvedDocuments
    terms: QueryTerms
    # One list for each name that was found, or else a single one.
    lists: list[list[Candidate]]
    # How many candidates are wanted in all, and how many of each list the cross-encoder may read.
    count: int
    rerank_depth: int


async def retrieve(
    documents: ResolvedDocuments,
    index: PermittedIndex,
    count: int,
    rerank_depth: int,
    alpha: float | None = None,
) -> Retrieved:
    terms, alpha = await _terms(documents, index), DEFAULT_ALPHA if alpha is None else alpha
    scopes: list[Condition] = [Among("document", _hashes(each.addresses)) for each in documents.found] or [
        AllOf(())
    ]
    depth, lists = rerank_depth and max(rerank_depth // len(scopes), _LEAST_DEPTH), []
    for scope in scopes:
        only = AllOf((scope, NotAmong("document", _hashes(documents.excluded))))
        with STEPS.labels("retrieve").time():
            lists.append(await _distinct(index, terms, alpha, max(count, depth), only))
    return Retrieved(documents, terms, lists, count, depth)


async def _terms(documents: ResolvedDocuments, index: PermittedIndex) -> QueryTerms:
    within = bool(documents.found) or index.filters.documents is not None
    terms = query_terms(documents.topic, documents.interpret, within)
    if not (documents.interpret and documents.found and asks_for_the_preamble(documents.topic)):
        return terms
    named = await index.documents(address for each in documents.found for address in each.addresses[:3])
    summaries = (card.summary for each in named.values() if (card := each.manifest.card))
    return replace(terms, phrases=tuple(" ".join(summary.split()[:8]) for summary in summaries if summary))


async def _distinct(
    index: PermittedIndex, terms: QueryTerms, alpha: float, count: int, only: Condition
) -> list[Candidate]:
    for spare in _SPARE:
        found = await _fused(index, terms, alpha, count + spare, only)
        if len(distinct := _fold_copies(found)) >= count or len(found) < count + spare:
            break
    return distinct


async def _fused(
    index: PermittedIndex, terms: QueryTerms, alpha: float, count: int, only: Condition
) -> list[Candidate]:
    def best(by_keywords: list[Hit], by_vectors: list[Hit]) -> list[Hit]:
        return fuse(by_keywords, by_vectors, 0 if "vectors" in index.degraded else alpha)[:count]

    return await index.search(terms, alpha, max(count, _HITS_A_STORE), only, best)


def _fold_copies(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Folds only the very same words into one candidate, so that a draft cannot hide the signed version."""
    alike = map_reduce(candidates, lambda each: " ".join(each.in_context.split()))
    return [replace(first, copies=tuple(copies)) for first, *copies in alike.values()]


def _hashes(addresses: Sequence[Address]) -> set[int]:
    return {hash63(document_key(*address)) for address in addresses}
