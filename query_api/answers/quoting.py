"""An answer made of the sentences that decide the question, quoted whole."""

from collections.abc import Sequence

from processors.text.sentences import sentences
from query_api.search.candidates import Candidate
from query_api.search.reranking import Reranking
from query_api.search.retrieval import Search
from schemas.passages import Citation

NOT_FOUND = "Nothing in the documents that you can read answers this."

_PASSAGES_READ = 3
_MOST_QUOTES = 3
# Cross-encoder logits: below the first a passage is off the topic, and the second is a quote's allowed
# distance from the best one.
_LEAST_RELEVANCE = -7.0
_MARGIN = 3.0
# Anything shorter is a heading or a number.
_SHORTEST_SENTENCE = 25


async def quotations(search: Search, candidates: Sequence[Candidate], reranking: Reranking) -> list[Citation]:
    relevant = [
        each for each in candidates if each.relevance is not None and each.relevance > _LEAST_RELEVANCE
    ]
    if "reranker" in search.degraded:
        return [each.cite(each.chunk.start, each.chunk.end) for each in candidates[:1]]
    quotes = [quote for each in relevant[:_PASSAGES_READ] for quote in _sentences(each)]
    logits = await reranking.relevance(search, [quote.text for quote in quotes])
    if logits is None:
        return [each.cite(each.chunk.start, each.chunk.end) for each in relevant[:1]]
    ranked = sorted(zip(logits, quotes, strict=True), key=lambda scored: -scored[0])[:_MOST_QUOTES]
    return [quote for logit, quote in ranked if logit >= ranked[0][0] - _MARGIN]


def worded(quotes: Sequence[Citation]) -> str:
    lines = [f"“{' '.join(quote.text.split())}” [{number}]" for number, quote in enumerate(quotes, 1)]
    return "\n".join(lines) or NOT_FOUND


def _sentences(candidate: Candidate) -> list[Citation]:
    chunk = candidate.chunk
    spans = [(start, end) for start, end in sentences(chunk.text) if end - start >= _SHORTEST_SENTENCE]
    return [
        candidate.cite(chunk.start + start, chunk.start + end)
        for start, end in spans or [(0, len(chunk.text))]
    ]
