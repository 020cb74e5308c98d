"""Measures the signs that the learned ranker weighs: of each passage, of each statement, and of the best as a whole.

A change here needs the weights fitted again. docs/training.md says how.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import compress
from typing import TypeVar

import numpy as np

from processors.text.language.words import singular, stem, words_of
from query_api.candidates import Candidate
from query_api.query.parse.words import split_words
from query_api.query.rank.weights import Signs, Values
from query_api.query.resolve.documents import DocumentWeight
from query_api.query.retrieve.retriever import Retrieved

T = TypeVar("T")

_WANTS_A_FIGURE = re.compile(
    r"\b(?:how (?:much|many|long|soon|often|quickly|far|fast)|when|deadline|limit|cap|rate|fees?|price|cost|max\w*"
    r"|min\w*|threshold|amount|notice|percent\w*)\b|[%$£€]",
    re.IGNORECASE,
)
_FIGURE = re.compile(
    r"[$£€¥]\s?\d|\d\s?(?:%|per ?cent)|\b(?:hour|day|week|month|year|minute)s\b|\b(?:19|20)\d\d\b|\d,\d{3}",
    re.IGNORECASE,
)
_RULE = re.compile(r"\b(?:must|shall|may|will|prohibited|required|entitled|not)\b", re.IGNORECASE)
_USUAL_COSINE, _USUAL_LENGTH = 0.4, 2
_NO_WEIGHT = DocumentWeight()


class Measures:
    """Holds one enquiry's candidates, and what has been measured of them."""

    def __init__(self, retrieved: Retrieved) -> None:
        self.retrieved = retrieved
        terms, candidates = retrieved.terms, retrieved.candidates
        self._asked = {_root(word.key) for word in split_words(terms.text) if word.has_content}
        self._earlier = roots_of(terms.earlier) - self._asked
        self._roots = [roots_of(each.in_context) for each in candidates]
        # Among the candidates, a word that most of them have tells little.
        counts = Counter(root for roots in self._roots for root in roots & (self._asked | self._earlier))
        self._worth = {
            root: math.log((len(candidates) + 1) / (counts[root] + 0.5))
            for root in self._asked | self._earlier
        }
        self._wants_a_figure = bool(_WANTS_A_FIGURE.search(terms.text))

    def of_text(self, texts: Sequence[str], roots: Iterable[set[str]] | None = None) -> Signs:
        roots, synonyms = list(roots or map(roots_of, texts)), self.retrieved.terms.synonyms
        figures = _each(texts, lambda text: bool(_FIGURE.search(text)))
        return {
            "words found": np.array([self._share(self._asked, each) for each in roots]),
            "earlier words found": np.array([self._share(self._earlier, each) for each in roots]),
            "synonyms found": _each(
                texts, lambda text: min(sum(each in text.lower() for each in synonyms), 2)
            ),
            "has a figure": figures,
            "has a figure, as asked": figures * self._wants_a_figure,
            "states a rule": _each(texts, lambda text: bool(_RULE.search(text))),
            "length": _each(texts, lambda text: math.log(max(len(text), 20))),
        }

    @cached_property
    def of_question(self) -> Signs:
        documents, terms = self.retrieved.documents, self.retrieved.terms
        signs = {
            "length of question": math.log(1 + len(self._asked)),
            "wants a figure": self._wants_a_figure,
            "has synonyms": bool(terms.synonyms),
            "confined": self.retrieved.is_confined,
            "names a document": bool(documents.found),
            "leans on the last": bool(documents.earlier),
            "words that no document has": documents.strangers.share,
        }
        return {name: np.array(value, float) for name, value in signs.items()}

    @cached_property
    def of_passages(self) -> Signs:
        candidates, documents = self.retrieved.candidates, self.retrieved.documents
        bm25, cosine = (
            _filled([c.bm25 for c in candidates], 0),
            _filled([c.cosine for c in candidates], _USUAL_COSINE),
        )
        keywords, meaning = bm25 / max(bm25.max(), 1e-6), cosine - cosine.max()
        fused = dict(
            zip((each.key for each in candidates), np.exp(2 * (keywords - 1) + 8 * meaning), strict=True)
        )
        places = {(key.document_key, key.ordinal): score for key, score in fused.items()}
        by_document = Counter[str]()
        for key, score in fused.items():
            by_document[key.document_key] += score
        weights = [documents.weights.get(each.document.revision.address, _NO_WEIGHT) for each in candidates]

        # The more contracts speak to a question, the less likely is any one of them the one that is meant.
        astray = [c.document.is_contract and not documents.points_to(c.document) for c in candidates]
        rivals = np.array(astray) * math.log1p(
            len({c.key.document_key for c in compress(candidates, astray)})
        )

        def among(addresses: Iterable[object]) -> Values:
            chosen = set(addresses)
            return _each(candidates, lambda each: each.document.revision.address in chosen)

        return (
            self.of_question
            | self.of_text([each.chunk.text for each in candidates], self._roots)
            | {
                "bm25": keywords,
                "bm25 place": _places(bm25),
                "bm25 for each word": np.log1p(bm25 / max(len(self._asked), 1)),
                "cosine": cosine,
                "cosine behind the best": meaning,
                "cosine place": _places(cosine),
                "words in the heading": _each(
                    candidates, lambda c: self._share(self._asked, roots_of(" ".join(c.chunk.headings[-2:])))
                ),
                "chunk before": _each(
                    candidates, lambda c: places.get((c.key.document_key, c.key.ordinal - 1), 0)
                ),
                "chunk after": _each(
                    candidates, lambda c: places.get((c.key.document_key, c.key.ordinal + 1), 0)
                ),
                "rest of its document": _each(
                    candidates, lambda c: math.log1p(by_document[c.key.document_key] - fused[c.key])
                ),
                "opens its document": _each(candidates, lambda each: each.key.ordinal == 0),
                "defines a term": _each(candidates, lambda each: bool(each.chunk.defines)),
                "in a contract": _each(candidates, lambda each: each.document.is_contract),
                "in a named document": among(documents.members),
                "in a related document": among(documents.related),
                "in a discussed document": among(documents.discussed),
                "in a document leant on": among(documents.discussed) * bool(documents.earlier),
                "in a contract unasked for": _each(
                    candidates, lambda each: documents.is_unasked_for(each.document)
                ),
                "rival contracts": rivals,
                "rival contracts, after a named one": rivals * documents.follows_a_contract,
                "title": _each(weights, lambda each: each.title),
                "parties": _each(weights, lambda each: each.parties),
                "proper names": _each(weights, lambda each: each.proper_names),
                "vocabulary": _each(weights, lambda each: each.vocabulary),
                "description": _each(weights, lambda each: each.description),
            }
        )

    def of_read(self, places: Sequence[int], logits: Values) -> Signs:
        """Returns the signs of the passages at these places, which the cross-encoder has read."""
        behind, length = logits - logits.max(), self.of_question["length of question"] - _USUAL_LENGTH
        read = {
            "cross-encoder": logits,
            "cross-encoder behind the best": behind,
            # It was tuned on short questions, and keywords do well on long ones.
            "cross-encoder behind the best, by length of question": behind * length,
        }
        return self._of_passages_at(list(places)) | read

    def of_statements(self, passages: Sequence[Candidate], texts: Sequence[str], logits: Values) -> Signs:
        """Takes, for each statement, its passage, its words and the cross-encoder's logit."""
        same = np.array([[one.key == other.key for other in passages] for one in passages])
        return (
            self.of_question
            | self.of_text(texts)
            | {
                "passage": _each(passages, lambda each: math.log(max(each.score, 1e-4))),
                "statements in the passage": np.log(same.sum(axis=1)),
                "first in the passage": same.argmax(axis=1) == np.arange(len(passages)),
                "cross-encoder": logits,
                "cross-encoder behind the best": logits - logits.max(),
                "cross-encoder behind its passage's best": logits
                - np.where(same, logits, -np.inf).max(axis=1),
            }
        )

    def of_best(self, passage: Candidate, text: str, logit: float, shares: Sequence[float]) -> Signs:
        """Takes the best statement, and the probability of each one that is quoted."""
        documents = self.retrieved.documents
        at = [each.key for each in self.retrieved.candidates].index(passage.key)
        of_passage = self._of_passages_at(at)
        signs = {
            "cross-encoder": logit,
            "cross-encoder on the passage": passage.relevance,
            "share of the best": shares[0],
            "share of those quoted": sum(shares),
            "share of its passage": passage.score,
            "best cosine": self.of_passages["cosine"].max(),
            "words found anywhere": self._share(self._asked, set().union(*self._roots)),
            "words that it lacks": math.log1p(len(self._asked - self._roots[at])),
            "has a stranger": bool(documents.strangers.names),
            "has a coined word": documents.strangers.has_coined_word,
            "has a coined word, in a contract not named": documents.strangers.has_coined_word
            and passage.document.is_contract
            and not documents.found,
            "names a missing kind": bool(documents.missing),
        }
        of_statement = {f"statement: {name}": values[0] for name, values in self.of_text([text]).items()}
        return {name: np.array([value], float) for name, value in (of_passage | of_statement | signs).items()}

    def _of_passages_at(self, places: int | list[int]) -> Signs:
        return {name: values[places] if values.ndim else values for name, values in self.of_passages.items()}

    def _share(self, wanted: set[str], roots: set[str]) -> float:
        return sum(map(self._worth.__getitem__, wanted & roots)) / max(
            sum(map(self._worth.__getitem__, wanted)), 1e-6
        )


def _root(word: str) -> str:
    return stem(singular(word))


def roots_of(text: str) -> set[str]:
    return set(map(_root, set(words_of(text))))


def _each(items: Iterable[T], measure: Callable[[T], float]) -> Values:
    return np.array([measure(each) for each in items], float)


def _filled(scores: Sequence[float | None], usual: float) -> Values:
    """Gives a candidate that one store did not rank a little less than the least that it did rank."""
    least = 0.9 * min((each for each in scores if each is not None), default=usual)
    return np.array([least if each is None else each for each in scores])


def _places(scores: Values) -> Values:
    return np.asarray(np.log1p((scores[None, :] > scores[:, None]).sum(axis=1)))
