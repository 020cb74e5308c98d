"""Orders the candidates by a blend of their fused score, the cross-encoder's, and their neighbours'."""

from dataclasses import dataclass, replace

from more_itertools import interleave_longest

from query_api.candidates import Candidate
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.fusion import min_max_scaled
from query_api.query.retrieve.retriever import Retrieved
from schemas.model.index import QueryTerms

_RERANKER_SHARE = 0.55
# What a chunk gains from the better of its neighbours: a clause often runs over several.
_NEIGHBOUR_SHARE = 0.2
# When the first candidate leads by this much, reading on changes nothing.
_SURE_LEAD, _SURE_DEPTH = 0.45, 4
# The budget for each unit of depth, which is about 190 tokens.
_CHARACTERS_A_CANDIDATE = 900


@dataclass(frozen=True)
class Ranking:
    documents: ResolvedDocuments
    terms: QueryTerms
    candidates: list[Candidate]


@dataclass(frozen=True)
class Ranker:
    cross_encoder: CrossEncoderQueue
    depth: int

    async def rank(self, retrieved: Retrieved, index: PermittedIndex) -> Ranking:
        """Returns the best candidates first, taking turns between the documents of each name."""
        lists, depth = [], retrieved.rerank_depth
        for candidates in retrieved.lists:
            with STEPS.labels("rerank").time():
                read = _worth_reading(candidates, (depth + 1) // 2 if self.cross_encoder.is_busy else depth)
                question, texts = retrieved.terms.for_models, [each.in_context for each in read]
                logits = await self.cross_encoder.logits(question, texts, index.degraded) if read else None
                lists.append(_blend(candidates, len(read), logits) if logits is not None else candidates)
        in_turn = {each.key: each for each in interleave_longest(*lists)}
        return Ranking(retrieved.documents, retrieved.terms, list(in_turn.values())[: retrieved.count])


def _blend(candidates: list[Candidate], read: int, logits: list[float]) -> list[Candidate]:
    """Scores and sorts the candidates. The cross-encoder gave `logits` for the first `read` of them."""
    fused_share = 1 - _RERANKER_SHARE
    blended = [
        replace(each, score=fused_share * each.score + _RERANKER_SHARE * scaled, relevance=logit)
        for each, logit, scaled in zip(candidates[:read], logits, min_max_scaled(logits), strict=True)
    ] + [replace(each, score=fused_share * each.score) for each in candidates[read:]]
    scores = {(each.key.document_key, each.key.ordinal): each.score for each in blended}

    def with_neighbours(each: Candidate) -> Candidate:
        beside = max(scores.get((each.key.document_key, each.key.ordinal + step), 0) for step in (-1, 1))
        return replace(each, score=(each.score + _NEIGHBOUR_SHARE * beside) / (1 + _NEIGHBOUR_SHARE))

    return sorted(map(with_neighbours, blended), key=lambda each: (not each.exact, -each.score))


def _worth_reading(candidates: list[Candidate], depth: int) -> list[Candidate]:
    if len(candidates) > max(depth, 1) and candidates[0].score - candidates[1].score > _SURE_LEAD:
        depth = min(depth, _SURE_DEPTH)
    budget, read = depth * _CHARACTERS_A_CANDIDATE, []
    for candidate in candidates[:depth]:
        if budget <= 0:
            break
        read.append(candidate)
        budget -= len(candidate.in_context)
    return read
