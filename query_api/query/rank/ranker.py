"""Orders the candidates by the learned weights: cheaply, and then again once the cross-encoder has read the best."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from more_itertools import interleave_longest, unique_everseen

from query_api.candidates import Candidate
from query_api.degradation import DegradedPart
from query_api.metrics import STEPS
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from query_api.query.rank.signs import Measures
from query_api.query.rank.threads import KEPT, giving_way, starts_of
from query_api.query.rank.weights import Values, Weights, softmax
from query_api.query.resolve.documents import MOST_ANSWERED_APART

CPU_DEPTH, GPU_DEPTH = 24, 50
# The cross-encoder reads until this much of the first order's probability is covered, so doubt costs more than ease.
_ENOUGH, _LEAST_DEPTH = 0.99, 6
# The budget for each unit of depth, which is about 100 tokens. The question counts, as it is read with each passage.
_CHARACTERS_A_CANDIDATE = 450
# Added to an exact hit's score, which nothing else can make up for.
_EXACT = 20
# Taken off that of an email's history, so that a message comes before a quotation of it.
_QUOTED = 1


@dataclass(frozen=True)
class Ranking:
    measures: Measures
    # The best first. Each score is the probability that it is the one that answers, if any does.
    candidates: list[Candidate]


@dataclass(frozen=True)
class Ranker:
    cross_encoder: CrossEncoderQueue
    depth: int
    weights: Weights

    async def rank(self, measures: Measures, degraded: set[DegradedPart], share: float = 1) -> Ranking:
        """Spends this `share` of the depth, which is none when the asker wants no reranking."""
        candidates = measures.retrieved.candidates
        if not candidates:
            return Ranking(measures, [])
        shares, relevance = self.first_shares(measures), dict[int, float]()
        if share and (read := await self.read(measures, shares, degraded, share)):
            places, logits = read
            relevance = dict(zip(places, logits.tolist(), strict=True))
            scores = self.weights.passages.score(measures.of_read(places, logits))
            shares[places] = shares[places].sum() * softmax(
                scores + _bonus([candidates[at] for at in places])
            )
        scored = [
            replace(each, score=score, relevance=relevance.get(at))
            for at, (each, score) in enumerate(zip(candidates, shares.tolist(), strict=True))
        ]
        ranked = _in_order(_later_first(measures.retrieved.terms.text, _in_order(scored)))
        falling = np.minimum.accumulate([each.score for each in ranked]).tolist()
        return Ranking(
            measures, [replace(each, score=score) for each, score in zip(ranked, falling, strict=True)]
        )

    def first_shares(self, measures: Measures) -> Values:
        candidates = measures.retrieved.candidates
        if measures.retrieved.in_order:
            return softmax(np.array([5 * each.score for each in candidates]) + _bonus(candidates))
        return softmax(self.weights.shortlist.score(measures.of_passages) + _bonus(candidates))

    async def read(
        self, measures: Measures, shares: Values, degraded: set[DegradedPart], share: float = 1
    ) -> tuple[list[int], Values] | None:
        """Returns the places of the candidates that the cross-encoder read, and its logits."""
        retrieved = measures.retrieved
        places = _worth_reading(
            measures, shares, max(round(self.depth * share), min(_LEAST_DEPTH, self.depth))
        )
        with STEPS.labels("rerank").time():
            read = [retrieved.candidates[at] for at in places]
            texts = [
                each.captioned(each.chunk.text[start:] if start else None)
                for each, start in zip(read, starts_of(retrieved.terms.text, read), strict=True)
            ]
            logits = await self.cross_encoder.logits(retrieved.terms.for_models, texts, degraded)
        return None if logits is None else (places, np.array(logits))


def in_turn(rankings: Sequence[Ranking]) -> list[Candidate]:
    """Takes from each enquiry's ranking in turn."""
    return list(
        unique_everseen(interleave_longest(*(each.candidates for each in rankings)), lambda each: each.key)
    )


def _in_order(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: (not each.exact, each.relevance is None, -each.score))


def _later_first(question: str, ranked: Sequence[Candidate]) -> list[Candidate]:
    by_key = {each.key: each for each in ranked}
    read = [each for each in ranked if each.relevance is not None]
    for passage, rival in giving_way(question, read or ranked):
        by_key[passage.key] = replace(passage, score=KEPT * passage.score, gives_way_to=rival.key)
        by_key[rival.key] = replace(rival, score=by_key[rival.key].score + (1 - KEPT) * passage.score)
    return list(by_key.values())


def _bonus(candidates: Sequence[Candidate]) -> Values:
    return np.array(
        [_EXACT * each.exact - each.handicap - _QUOTED * bool(each.chunk.quoted) for each in candidates],
        float,
    )


def _worth_reading(measures: Measures, shares: Values, depth: int) -> list[int]:
    candidates, documents = measures.retrieved.candidates, measures.retrieved.documents
    order, budget, places = (
        np.argsort(-shares, kind="stable").tolist(),
        depth * _CHARACTERS_A_CANDIDATE,
        list[int](),
    )
    for at in order[:depth]:
        if len(places) >= _LEAST_DEPTH and (budget <= 0 or shares[places].sum() >= _ENOUGH):
            break
        places.append(at)
        budget -= len(measures.retrieved.terms.for_models) + len(candidates[at].in_context)
    # Each document that may get an answer of its own has its best passage read.
    apart = (at for at in order if documents.answers_apart(candidates[at].document))
    best = list(unique_everseen(apart, lambda at: candidates[at].key.document_key))[:MOST_ANSWERED_APART]
    # So has the reply to any history that is read.
    threads = {candidates[at].key.document_key for at in places if candidates[at].chunk.quoted}
    own = (
        at for at in order if candidates[at].key.document_key in threads and not candidates[at].chunk.quoted
    )
    replies = list(unique_everseen(own, lambda at: candidates[at].key.document_key))
    return list(dict.fromkeys(places + best + replies))
