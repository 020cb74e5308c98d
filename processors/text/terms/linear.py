"""Scores sentences by a linear model on their words, word pairs, headings and concepts.

Each feature is known only by its hash, so the weights hold none of the words that they were fitted on.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
import Stemmer
from numpy.typing import NDArray

from processors.text.terms.sentences import Sentence

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]

_TOKEN = re.compile(r"(?:(?:non|pre|know)[- ]+)?[^\W\d_]{1,40}|\d[\d,.]{0,30}|[%$£€]")
_SPELLINGS = (("licenc", "licens"), ("-", ""), (" ", ""), ("favour", "favor"), ("isation", "ization"))
# The lowest bits of a feature say which of these it is.
WORD, PAIR, HEADING, LEAD_IN, CONCEPTS = range(5)
_SORTS, _KEYS = 8, 2**40
# Keeps a few words from outweighing a whole sentence.
_PADDING = 40
_SENTENCES_AT_ONCE = 500


@lru_cache(50_000)
def token_hash(token: str) -> int:
    for spelling, usual in _SPELLINGS:
        token = token.replace(spelling, usual)
    # A stemmer keeps state between calls, so threads cannot share one.
    return zlib.crc32(("0" if token[0].isdigit() else Stemmer.Stemmer("english", 0).stemWord(token)).encode())


def hashes_of(text: str) -> list[int]:
    return list(map(token_hash, _TOKEN.findall(text.lower())))


def _read_concepts() -> tuple[Integers, NDArray[np.bool_]]:
    """Returns the words' hashes in order, and for each the concepts that it stands for."""
    lines = Path(__file__).with_name("concepts.txt").read_text().splitlines()[1:]
    meanings = defaultdict[int, NDArray[np.bool_]](lambda: np.zeros(len(lines), bool))
    for concept, line in enumerate(lines):
        for word in hashes_of(line.partition(":")[2]):
            meanings[word][concept] = True
    return np.array(sorted(meanings)), np.array([meanings[word] for word in sorted(meanings)])


_CONCEPT_WORDS, _MEANINGS = _read_concepts()
_FIRST, _SECOND = np.triu_indices(_MEANINGS.shape[1])


@dataclass(frozen=True)
class Features:
    """Holds each feature of each sentence once, in the order of the sentences."""

    rows: Integers
    keys: Integers
    # What each of a sentence's features counts for.
    scales: Floats

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> Self:
        rows, words = _tokens([each.words for each in sentences])
        leading_rows, leading = _tokens([each.lead_in for each in sentences])
        is_joined = rows[1:] == rows[:-1]
        written = _packed(
            (rows, words, WORD),
            (rows[1:][is_joined], (words[:-1] * 1_000_003 + words[1:])[is_joined], PAIR),
            (*_tokens([each.heading for each in sentences]), HEADING),
            (leading_rows, leading, LEAD_IN),
        )
        places, is_known = look_up(_CONCEPT_WORDS, np.concatenate([words, leading]))
        tokens, concepts = np.nonzero(_MEANINGS[places[is_known]])
        meant = np.zeros((len(sentences), _MEANINGS.shape[1]), bool)
        meant[np.concatenate([rows, leading_rows])[is_known][tokens], concepts] = True
        meeting, pairs = np.nonzero(meant[:, _FIRST] & meant[:, _SECOND])
        every = np.sort(np.concatenate([written, _packed((meeting, pairs, CONCEPTS))]))
        counts = np.bincount(written // _KEYS, minlength=len(sentences))
        return cls(every // _KEYS, every % _KEYS, ((counts + _PADDING) ** -0.5).astype(np.float32))


def sorts_of(keys: Integers) -> Integers:
    return keys % _SORTS


def look_up(known: Integers, keys: Integers) -> tuple[Integers, NDArray[np.bool_]]:
    """Returns each key's place among the sorted `known`, and whether it is there."""
    places = np.searchsorted(known, keys).clip(max=len(known) - 1)
    return places, known[places] == keys


def _tokens(texts: Sequence[str]) -> tuple[Integers, Integers]:
    hashes = list(map(hashes_of, texts))
    rows = np.repeat(np.arange(len(texts)), list(map(len, hashes)))
    return rows, np.fromiter(chain.from_iterable(hashes), np.int64, len(rows))


def _packed(*sorts: tuple[Integers, Integers, int]) -> Integers:
    packed = np.sort(
        np.concatenate(
            [rows * _KEYS + keys % (_KEYS // _SORTS) * _SORTS + sort for rows, keys, sort in sorts]
        )
    )
    return packed[np.diff(packed, prepend=-1) > 0]


@dataclass(frozen=True)
class LinearModel:
    names: Sequence[str]
    keys: Integers
    # A row for each key, and a column for each name.
    weights: Floats
    biases: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            weights = stored["weights"].T * stored["steps"]
            return cls(
                stored["names"].tolist(), stored["keys"], np.ascontiguousarray(weights), stored["biases"]
            )

    def save(self, path: Path) -> None:
        steps = np.abs(self.weights).max(axis=0).clip(1e-9) / 127
        weights = np.ascontiguousarray(np.rint(self.weights / steps).astype(np.int8).T)
        np.savez_compressed(
            path, names=self.names, keys=self.keys, weights=weights, steps=steps, biases=self.biases
        )

    def scores(self, sentences: Sequence[Sentence]) -> Floats:
        """Returns a logit for each sentence and name."""
        scores = np.zeros((len(sentences), len(self.names)), np.float32)
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            features = Features.of(sentences[first : first + _SENTENCES_AT_ONCE])
            places, is_known = look_up(self.keys, features.keys)
            rows, starts = np.unique(features.rows[is_known], return_index=True)
            if len(rows):
                sums = np.add.reduceat(self.weights[places[is_known]], starts)
                scores[first + rows] = sums * features.scales[rows, None]
        return scores + self.biases
