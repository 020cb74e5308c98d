"""Weighs the statements of the best passages, chooses those to quote, and says how far to trust them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from more_itertools import consecutive_groups, unique_everseen

from processors.text.language.spans import Span, trimmed
from query_api.candidates import Candidate
from query_api.degradation import DegradedPart
from query_api.metrics import STEPS
from query_api.query.rank.ranker import Ranker, Ranking
from query_api.query.rank.statements import spelt_out, spelt_out_statements, whole_span
from query_api.query.rank.threads import KEPT, starts_of
from query_api.query.rank.weights import Signs, softmax
from query_api.query.resolve.documents import MOST_ANSWERED_APART

# A passage or a statement below its probability here is not read again, or not quoted.
_LEAST_PASSAGE, _LEAST_STATEMENT = 0.005, 0.005
_MOST_PASSAGES, _MOST_QUOTED = 8, 8
# The best passages are split until their statements come to this, each with the question that it is read after.
_CHARACTERS_READ = 2500
# About as much as someone reads before giving up.
_CHARACTERS_QUOTED = 1800
# Of several documents that a name fits, one whose logit is this far below the best has nothing to say.
_FAR_BELOW = 4
# Taken off the score of an amendment's formality, or of a change that is yet to apply.
_UNWANTED = 5


@dataclass(frozen=True, slots=True)
class Statement:
    passage: Candidate
    span: Span
    # As the models read them.
    words: str
    # The cross-encoder's logit, and the probability that these are the words, if any are.
    relevance: float = 0
    share: float = 1

    @property
    def place(self) -> Span:
        """Returns its span in the document."""
        return self.passage.chunk.start + self.span[0], self.passage.chunk.start + self.span[1]

    @property
    def is_wanted(self) -> bool:
        return self.passage.document.standing.is_wanted(*self.place)

    @classmethod
    def each_of(cls, passage: Candidate, since: int = 0) -> list[Self]:
        chunk, statements = passage.chunk, []
        for (start, end), words in spelt_out_statements(chunk, since).items():
            # An amendment's last change may run on into its own governing law.
            cut = passage.document.standing.first_formality(chunk.start + start, chunk.start + end)
            if cut is None:
                statements.append(cls(passage, (start, end), words))
            else:
                parts = trimmed(chunk.text, start, cut - chunk.start), (cut - chunk.start, end)
                statements += (cls(passage, each, spelt_out(chunk, each)) for each in parts)
        return statements

    @classmethod
    def whole(cls, passage: Candidate, since: int = 0) -> Self:
        """Returns the whole passage as one statement, with the passage's own scores."""
        span = whole_span(passage.chunk, since)
        return cls(passage, span, spelt_out(passage.chunk, span), passage.relevance or 0, passage.score)


@dataclass(frozen=True)
class Finding:
    ranking: Ranking
    # Those to quote, the best first.
    statements: list[Statement]
    # The probability that they hold the deciding words. It is unknown without the cross-encoder.
    confidence: float | None
    # The probability that anything answers, which stays high when the words are only hard to find.
    hope: float = 1


async def find(ranker: Ranker, ranking: Ranking, degraded: set[DegradedPart]) -> Finding:
    if read := await read_statements(ranker, ranking, degraded):
        quoted = to_quote(ranker, ranking, *read)
        signs, weights = confidence_signs(ranking, quoted), ranker.weights
        # A terse reply may answer in place of words that plainly do.
        passed = (confidence_signs(ranking, [each]) for each in quoted if each.passage.gives_way_to)
        hope = max(map(weights.hope.probability, (signs, *passed)))
        return Finding(ranking, quoted, weights.confidence.probability(signs), hope)
    whole = [Statement.whole(each) for each in ranking.candidates[:_MOST_PASSAGES]]
    return Finding(ranking, _within_budget(whole), None)


async def read_statements(
    ranker: Ranker, ranking: Ranking, degraded: set[DegradedPart]
) -> tuple[list[Statement], Signs] | None:
    documents = ranking.measures.retrieved.documents
    read = [each for each in ranking.candidates if each.relevance is not None]
    likely = [
        each for at, each in enumerate(read[:_MOST_PASSAGES]) if at == 0 or each.score >= _LEAST_PASSAGE
    ]
    apart = unique_everseen((each for each in read if documents.answers_apart(each.document)), _document)
    passages = list(unique_everseen([*likely, *apart], lambda each: each.key))
    # A passage of one statement has been read already, and a less likely one is quoted whole or not at all.
    starts = zip(read, starts_of(ranking.measures.retrieved.terms.text, read), strict=True)
    since = {each.key: start for each, start in starts}
    within = {each.key: Statement.each_of(each, since[each.key]) for each in passages}
    question, split, texts = ranking.measures.retrieved.terms.for_models, [], list[str]()
    for key, some in within.items():
        if len(some) > 1 and sum(len(question) + len(text) for text in texts) < _CHARACTERS_READ:
            split.append(key)
            texts += (each.passage.captioned(each.words) for each in some)
    unread = [each for key in split for each in within[key]]
    with STEPS.labels("rerank").time():
        logits = await ranker.cross_encoder.logits(question, texts, degraded)
    if logits is None or not passages:
        return None
    statements = [replace(each, relevance=logit) for each, logit in zip(unread, logits, strict=True)]
    statements += [Statement.whole(each, since[each.key]) for each in passages if each.key not in split]
    relevance = np.array([each.relevance for each in statements])
    signs = ranking.measures.of_statements(
        [each.passage for each in statements], [each.words for each in statements], relevance
    )
    return statements, signs


def to_quote(
    ranker: Ranker, ranking: Ranking, statements: Sequence[Statement], signs: Signs
) -> list[Statement]:
    # A passage that is not wanted has paid for it already.
    handicaps = np.array([_UNWANTED * (each.passage.is_wanted and not each.is_wanted) for each in statements])
    shares = softmax(ranker.weights.statements.score(signs) - handicaps).tolist()
    shares = _passed_on(statements, shares)
    weighed = [replace(each, share=share) for each, share in zip(statements, shares, strict=True)]
    weighed.sort(key=lambda each: (not each.passage.exact, -each.share))
    documents, least = ranking.measures.retrieved.documents, weighed[0].relevance - _FAR_BELOW
    apart = (
        each for each in weighed if documents.answers_apart(each.passage.document) and each.relevance >= least
    )
    each_best = list(unique_everseen([weighed[0], *apart], lambda each: _document(each.passage)))[
        :MOST_ANSWERED_APART
    ]
    return _within_budget([each for each in weighed if each not in each_best], each_best)


def _passed_on(statements: Sequence[Statement], shares: Sequence[float]) -> list[float]:
    """Moves most of the share of words that give way to the best statement of the passage that they give way to."""
    moved = list(shares)
    for at, each in enumerate(statements):
        key = each.passage.gives_way_to
        if rivals := key and [to for to, rival in enumerate(statements) if rival.passage.key == key]:
            moved[max(rivals, key=shares.__getitem__)] += (1 - KEPT) * shares[at]
            moved[at] *= KEPT
    return moved


def clause_looked_up(finding: Finding) -> list[Statement]:
    """Returns all of the clause or definition that was asked for and nothing else, in the order in which it stands."""
    terms = finding.ranking.measures.retrieved.terms
    exact = [each for each in finding.ranking.candidates if each.exact]
    if not (exact and terms.only_looks_up):
        return []
    if terms.phrases:
        return [each for each in finding.statements if each.passage.exact]
    by_place = {each.key.ordinal: each for each in exact if _document(each) == _document(exact[0])}
    runs = map(list, consecutive_groups(sorted(by_place)))
    # A schedule may use the number again, so only the best run of chunks is the clause, unless several are wanted.
    places = [at for run in runs if len(terms.clauses) > 1 or exact[0].key.ordinal in run for at in run]
    return [Statement.whole(by_place[at]) for at in places]


def confidence_signs(ranking: Ranking, quoted: Sequence[Statement]) -> Signs:
    best = quoted[0]
    return ranking.measures.of_best(best.passage, best.words, best.relevance, [each.share for each in quoted])


def _within_budget(statements: Sequence[Statement], first: Sequence[Statement] = ()) -> list[Statement]:
    chosen = list(first)
    for each in statements:
        length = sum(one.span[1] - one.span[0] for one in (*chosen, each))
        if not chosen or (
            length <= _CHARACTERS_QUOTED and each.share >= _LEAST_STATEMENT and len(chosen) < _MOST_QUOTED
        ):
            chosen.append(each)
    return chosen


def _document(passage: Candidate) -> str:
    return passage.key.document_key
