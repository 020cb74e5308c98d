"""Reads the labelled questions that the embedder and the cross-encoder are tuned on, each with its passages."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from more_itertools import map_reduce

from benchmarks.support.corpus import ESTATES, labels, texts
from benchmarks.support.questions import Parts
from infra.elasticsearch.analyzer import analyse as terms_of
from infra.models.source import BASE_EMBEDDER, ModelSource
from infra.models.window import load_window
from infra.settings import load_settings
from privity.evaluation.estates import places_of, read_estate
from processors.parsing.markdown import read_markdown
from processors.text.analysis import analyse
from processors.text.chunks.stored_chunks import stored_chunks
from processors.text.language.spans import Span
from query_api.candidates import Candidate, PermittedDocument
from query_api.query.retrieve.query_terms import for_models
from schemas.events.documents import Metadata, Revision
from schemas.model.index import ChunkedDocument, ChunkKey, Manifest
from schemas.model.text import ParsedText

_WINDOW = load_window(ModelSource(BASE_EMBEDDER, load_settings().cache))
# The share of questions that are also given an unrelated earlier one, so that the models learn to let go of it.
_CHANGES_OF_SUBJECT = 0.04


@dataclass(eq=False)
class Pool:
    """Holds the passages among which some questions are asked: an estate's, one contract's, or a regulator's."""

    passages: list[Candidate] = field(default_factory=list)
    embedded: list[str] = field(default_factory=list)
    # Only an estate is small enough to embed whole, again and again.
    is_estate: bool = False

    def add(self, name: str, parsed: ParsedText) -> None:
        analysis, revision = analyse(parsed, _WINDOW, name), Revision("training", name, 1, 0)
        document = PermittedDocument(Manifest(revision=revision, card=analysis.card), None)
        chunked = ChunkedDocument(metadata=Metadata(), text=parsed.text, page_starts=(), analysis=analysis)
        for at, chunk in enumerate(stored_chunks(chunked)):
            self.passages.append(Candidate(ChunkKey(name, "", at), document, chunk, 0))
        self.embedded += [chunk.embedded_text for chunk in analysis.chunks]

    def holding(self, name: str, spans: Iterable[Span]) -> list[int]:
        """Returns the passages that overlap the spans, the one with the most of them first."""
        overlaps = {
            at: overlap(each.chunk.start, each.chunk.end, spans)
            for at, each in enumerate(self.passages)
            if each.key.document_key == name
        }
        return sorted(filter(overlaps.get, overlaps), key=lambda at: -overlaps[at])

    def by_words(self, question: str) -> np.ndarray:
        """Scores every passage by the rare words that it shares with the question."""
        scores = np.zeros(len(self.passages))
        for term in set(terms_of(question).split()) & self._postings.keys():
            scores[self._postings[term]] += math.log(len(scores) / len(self._postings[term]))
        return scores

    @cached_property
    def _postings(self) -> dict[str, list[int]]:
        postings = defaultdict(list)
        for at, text in enumerate(self.embedded):
            for term in set(terms_of(text).split()):
                postings[term].append(at)
        return postings


@dataclass(frozen=True, eq=False)
class Example:
    question: str
    pool: Pool
    # The passages that answer it, the best first. There are none when nothing does.
    answers: list[int]
    spans: list[Span] = field(default_factory=list)


def overlap(start: int, end: int, spans: Iterable[Span]) -> int:
    return sum(max(min(end, last) - max(start, first), 0) for first, last in spans)


def all_examples(data: Path, rng: random.Random) -> list[Example]:
    estates = [each for folder in sorted((ESTATES / "models").iterdir()) for each in estate(folder, rng)]
    return [*estates, *_contracts(data / "contracts", rng), *_regulations(data / "regulations")]


def estate(folder: Path, rng: random.Random) -> Iterator[Example]:
    pool, parsed = Pool(is_estate=True), {}
    for path in sorted(each for each in (folder / "docs").rglob("*") if each.suffix in (".md", ".txt")):
        name, text = path.relative_to(folder / "docs").as_posix(), path.read_text("utf-8-sig")
        parsed[name] = read_markdown(text) if path.suffix == ".md" else ParsedText(text)
        pool.add(name, parsed[name])
    questions = read_estate(folder / "questions.jsonl")
    for each in questions:
        earlier = each.after or (rng.choice(questions).question if rng.random() < _CHANGES_OF_SUBJECT else "")
        asked = for_models(each.question, earlier)
        if each.document is None:
            yield Example(asked, pool, [])
        elif each.document in parsed and (
            span := next(places_of(each.quote, parsed[each.document].text), None)
        ):
            yield Example(asked, pool, pool.holding(each.document, [span]), [span])


def _contracts(folder: Path, rng: random.Random) -> Iterator[Example]:
    documents = texts(folder)
    questions = labels(folder, 300, "models")
    for name, some in map_reduce(questions, lambda each: each.about).items():
        pool = Pool()
        pool.add(name, ParsedText(documents[name]))
        for each in some:
            parts = Parts.of(each)
            asked = for_models(rng.choice((parts.topic, parts.typed_topic)))
            yield Example(asked, pool, pool.holding(name, each.spans), each.spans)


def _regulations(folder: Path) -> Iterator[Example]:
    pool = Pool()
    for name, text in texts(folder).items():
        pool.add(name, ParsedText(text))
    places = map_reduce(range(len(pool.passages)), lambda at: pool.passages[at].key.document_key)
    for each in labels(folder, 800, "models"):
        scores = pool.by_words(each.question)
        if answers := [at for name in each.relevant for at in places.get(name, ())]:
            yield Example(for_models(each.question), pool, sorted(answers, key=lambda at: -scores[at]))
