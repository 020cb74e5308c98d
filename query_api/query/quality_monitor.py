"""Scores a sample of answers in the background, and exports the scores as metrics.

It runs inside each replica, because the query log holds no answer's text for another process to read.
"""

import asyncio
import random

import structlog
from prometheus_client import Counter, Histogram

from processors.text.language.words import stem, words_of
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.cited_text import CITATION_MARKER, CitedText
from query_api.query.models import Sentence
from query_api.query.parse.words import split_words
from query_api.query.rank.cross_encoder import CrossEncoder
from schemas.errors import PrivityError
from schemas.model.citations import Citation

_ANSWERS = Counter("privity_answers", "Questions, by the status of their reply.", ["status"])
_CITATIONS = Counter(
    "privity_sampled_citations", "Sampled citations, by whether they equal their span.", ["real"]
)
_FAITHFULNESS = Histogram(
    "privity_sampled_faithfulness",
    "For each sampled sentence, the share of its words that its citations hold.",
    buckets=(0.25, 0.5, 0.7, 0.8, 0.9, 0.99),
)
_RELEVANCE = Histogram(
    "privity_sampled_relevance",
    "The cross-encoder's logit for each sampled answer against its question.",
    buckets=(-8, -6, -4, -2, 0, 2, 4),
)
_MOST_WAITING = 16

log = structlog.get_logger()


class QualityMonitor:
    def __init__(self, model: CrossEncoder, share: float) -> None:
        self._model, self._share = model, share
        self._waiting: asyncio.Queue[tuple[PermittedIndex, str, CitedText]] = asyncio.Queue(_MOST_WAITING)

    def offer(self, index: PermittedIndex, question: str, answer: CitedText) -> None:
        _ANSWERS.labels(answer.status).inc()
        if answer.sentences and random.random() < self._share and not self._waiting.full():
            self._waiting.put_nowait((index, question, answer))

    async def run(self) -> None:
        while True:
            index, question, answer = await self._waiting.get()
            try:
                for sentence in (each for each in answer.sentences if each.citations):
                    _FAITHFULNESS.observe(_faithfulness(sentence))
                _RELEVANCE.observe((await asyncio.to_thread(self._model.score, question, [answer.text]))[0])
                await _check_citations(index, answer.citations)
            except PrivityError as error:
                log.info("answer not scored", cause=str(error))


async def _check_citations(index: PermittedIndex, citations: list[Citation]) -> None:
    for address, document in (await index.documents(each.address for each in citations)).items():
        if cited := [c for c in citations if (c.address, c.version) == (address, document.revision.version)]:
            text = (await index.content(document)).text
            for each in cited:
                _CITATIONS.labels(str(each.text == text[each.start : each.end]).lower()).inc()


def _faithfulness(sentence: Sentence) -> float:
    said = {
        stem(word.key) for word in split_words(CITATION_MARKER.sub(" ", sentence.text)) if word.has_content
    }
    source = " ".join(f"{each.title} {each.document} {each.text}" for each in sentence.citations)
    return len(said & set(map(stem, words_of(source)))) / len(said) if said else 1
