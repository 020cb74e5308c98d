"""Scores a sample of answers in the background, and exports the scores as metrics.

It runs inside each replica, because the query log holds no answer's text for another process to read.
"""

import asyncio
import random

import structlog
from prometheus_client import Counter, Histogram

from infra.blobs.prepared import PreparedBlobs
from infra.blobs.store import BlobStore
from infra.live import Corpus
from processors.text.language.words import words_of
from query_api.query.answer.cited_text import CITATION_MARKER, CitedText
from query_api.query.models import Sentence
from query_api.query.parse.words import split_words
from query_api.query.rank.step import CrossEncoder
from schemas.errors import PrivityError
from schemas.model.citations import Citation
from schemas.names import document_key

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
_STEM = 5

log = structlog.get_logger()


class QualityMonitor:
    def __init__(self, blobs: BlobStore, model: CrossEncoder, share: float) -> None:
        self._blobs, self._model, self._share = blobs, model, share
        self._waiting: asyncio.Queue[tuple[Corpus, str, CitedText]] = asyncio.Queue(_MOST_WAITING)

    def offer(self, corpus: Corpus, question: str, draft: CitedText) -> None:
        _ANSWERS.labels("answered" if draft.sentences else "not_found").inc()
        if draft.sentences and random.random() < self._share and not self._waiting.full():
            self._waiting.put_nowait((corpus, question, draft))

    async def run(self) -> None:
        while True:
            corpus, question, draft = await self._waiting.get()
            try:
                for sentence in draft.sentences:
                    _FAITHFULNESS.observe(faithfulness(sentence))
                _RELEVANCE.observe((await asyncio.to_thread(self._model.score, question, [draft.text]))[0])
                await self._check(corpus, draft.citations)
            except PrivityError as error:
                log.info("answer not scored", cause=str(error))

    async def _check(self, corpus: Corpus, citations: list[Citation]) -> None:
        indexes = corpus.indexes
        manifests = await indexes.manifests.get(
            {document_key(each.tenant, each.document) for each in citations}
        )
        for revision in (manifest.revision for manifest in manifests.values()):
            address = (revision.tenant, revision.document, revision.version)
            if cited := [each for each in citations if (each.tenant, each.document, each.version) == address]:
                text = (await PreparedBlobs(self._blobs, indexes.generation).chunks(revision)).text
                for each in cited:
                    _CITATIONS.labels(str(each.text == text[each.start : each.end]).lower()).inc()


def faithfulness(sentence: Sentence) -> float:
    said = {
        word.key[:_STEM] for word in split_words(CITATION_MARKER.sub(" ", sentence.text)) if word.has_content
    }
    source = " ".join(f"{each.title} {each.document} {each.text}" for each in sentence.citations)
    return len(said & {word[:_STEM] for word in words_of(source)}) / len(said) if said else 1
