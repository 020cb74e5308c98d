"""Fits the provision tagger.

python -m training.tagging DATA [--leave-out FILE]

DATA holds the unpacked `contracts` and `provisions`. With --leave-out it fits without the held-out quarter
of the contracts and NDAs, and writes to FILE. Otherwise it writes the weights into the source tree.
"""

import argparse
import warnings
import zlib
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from benchmarks.support import provisions
from benchmarks.support.corpus import ESTATES
from processors.parsing.parser import Parser
from processors.text.language.typesetting import blank_typesetting
from processors.text.terms import tagger
from processors.text.terms.linear import Features, LinearModel, look_up, sorts_of
from processors.text.terms.sentences import Sentence, sentences_of
from schemas.model.terms import MAIN_PROVISIONS, NDA_POINTS, OTHER_PROVISIONS, VALUES

_VALUES = [name for name in VALUES if name not in ("current_term_ends", "renews_automatically")]
_COMMERCIAL = frozenset((*_VALUES, *MAIN_PROVISIONS, *OTHER_PROVISIONS))
# ContractNLI labels the first two. NDAs hardly ever have the others, and are full of words that look like them.
_OF_NDAS = frozenset(
    (
        *NDA_POINTS,
        "no_solicit_of_employees",
        "license_grant",
        "minimum_commitment",
        "revenue_share",
        "insurance",
    )
)
# What a word, a pair, a heading, a lead-in and two concepts count for.
_WORTH = np.array([1, 0.5, 0.5, 0.3, 0.4])
# Where a contract has a term, the labels often mark only some of its sentences.
_POSITIVE, _UNMARKED = 10, 0.3
_FOLDS = 4


@dataclass(frozen=True)
class Example:
    """Holds a contract, or one written clause."""

    name: str
    sentences: list[Sentence]
    # The terms that it was labelled for, and the sentences of those that it has.
    labelled: frozenset[str]
    marked: dict[str, list[int]]
    stances: dict[str, bool] = field(default_factory=dict)


def example_of(contract: provisions.LabelledContract, labelled: frozenset[str]) -> Example:
    sentences = sentences_of(blank_typesetting(contract.content.text), contract.content.analysis.chunks)

    def covers(each: Sentence, start: int, end: int) -> bool:
        return 2 * (min(end, each.end) - max(start, each.start)) > min(end - start, each.end - each.start)

    marked = {
        name: [at for at, each in enumerate(sentences) if any(covers(each, *span) for span in spans)]
        for name, spans in contract.spans.items()
    }
    return Example(contract.name, sentences, labelled, marked, contract.stances)


def written_clauses() -> Iterator[Example]:
    for path in sorted((provisions.WRITTEN / "clauses").glob("*.txt")):
        for line in path.read_text().splitlines():
            labels, heading, words = map(str.strip, line.split("|"))
            named = {provisions.term_named(each): each.strip()[-1] != "-" for each in labels.split(",")}
            labelled = _OF_NDAS if path.stem == "ndas" else _COMMERCIAL
            yield Example("", [Sentence(words, heading)], labelled, {name: [0] for name in named}, named)


def examples(data: Path) -> tuple[list[Example], list[Example]]:
    """Returns those that the experts labelled, and the model-labelled ones."""
    estates = (each.parent for each in sorted(ESTATES.glob("*/*/terms.jsonl")) if "held-out" not in str(each))
    with closing(Parser()) as parser:
        public = [example_of(each, _COMMERCIAL) for each in provisions.commercial(data, parser)]
        public += (example_of(each, _OF_NDAS) for each in provisions.ndas(data, parser))
        own = [
            example_of(each, _COMMERCIAL | (_OF_NDAS if each.stances else set()))
            for folder in estates
            for each in provisions.of_estate(folder, parser)
        ]
    return public, [*own, *written_clauses()]


class Matrix:
    """Holds the sentences' features, each weighed by its rarity. It keeps the common ones, and the telling ones."""

    def __init__(self, sentences: Sequence[Sentence], is_marked: np.ndarray, least: int) -> None:
        features = Features.of(sentences)
        keys, columns, counts = np.unique(features.keys, return_inverse=True, return_counts=True)
        marked = np.bincount(columns, is_marked[features.rows])
        kept = (counts >= 100) | (marked >= least)
        self.keys, rarity = keys[kept], np.log(len(sentences) / counts[kept]) * _WORTH[sorts_of(keys[kept])]
        self._worth = rarity / rarity.mean()
        places, is_kept = look_up(self.keys, features.keys)
        rows, places = features.rows[is_kept], places[is_kept]
        values, shape = self._worth[places] * features.scales[rows], (len(sentences), len(self.keys))
        self.rows = sparse.csr_matrix((values, (rows, places)), shape)

    def model(self, fits: dict[str, tuple[np.ndarray, float]]) -> LinearModel:
        weights = np.array([each * self._worth for each, _ in fits.values()], np.float32).T
        return LinearModel(
            list(fits), self.keys, weights, np.array([each for _, each in fits.values()], "f4")
        )


class TaggerFit:
    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._starts = np.cumsum([0, *(len(each.sentences) for each in examples)])
        # Written clauses are always trained on, and never judged.
        self._folds = np.array(
            [zlib.crc32(e.name.encode()) // 4 % _FOLDS if e.name else -1 for e in examples]
        )
        marked = np.any([self._marked(name) for name in _COMMERCIAL | _OF_NDAS], axis=0)
        self._matrix = Matrix([one for each in examples for one in each.sentences], marked, 3)

    def model(self) -> LinearModel:
        fits = self._calibrated(list(MAIN_PROVISIONS), "balanced") | self._calibrated(_VALUES, None)
        # Most contracts lack these, and a list of them must not be mostly wrong.
        fits |= self._calibrated(list(OTHER_PROVISIONS), None)
        fits |= self._calibrated(list(NDA_POINTS), "balanced", own_levels=True)
        return self._matrix.model(fits | {tagger.stance_of(name): self._stance(name) for name in NDA_POINTS})

    def _calibrated(
        self, names: list[str], class_weight: str | None, own_levels: bool = False
    ) -> dict[str, tuple[np.ndarray, float]]:
        """Scales the scores so that a contract's best one is the logit of its having the term."""
        signs, truths = [], []
        for at, name in enumerate(names):
            is_labelled = np.array([name in each.labelled for each in self._examples])
            for fold in range(_FOLDS):
                weights, bias = self._fit(name, is_labelled & (self._folds != fold))
                best = np.maximum.reduceat(self._matrix.rows @ weights + bias, self._starts[:-1])
                for each in np.flatnonzero(is_labelled & (self._folds == fold)):
                    # An NDA's lack of a commercial term is assumed, and too easy to judge by.
                    if name in MAIN_PROVISIONS and self._examples[each].labelled == _OF_NDAS:
                        continue
                    signs.append([best[each], *np.eye(len(names))[at] * own_levels])
                    truths.append(name in self._examples[each].marked)
        scale = LogisticRegression(class_weight=class_weight).fit(signs, truths)
        slope, *levels = scale.coef_[0]
        fits = {
            name: self._fit(name, np.array([name in e.labelled for e in self._examples])) for name in names
        }
        return {
            name: (weights * slope, bias * slope + level + scale.intercept_[0])
            for (name, (weights, bias)), level in zip(fits.items(), levels, strict=True)
        }

    def _fit(self, name: str, is_used: np.ndarray) -> tuple[np.ndarray, float]:
        marked, has_it = self._marked(name), self._by_sentence([name in e.marked for e in self._examples])
        worth = np.where(marked, _POSITIVE, np.where(has_it, _UNMARKED, 1)) * self._by_sentence(is_used)
        return self._logistic(marked, worth)

    def _stance(self, name: str) -> tuple[np.ndarray, float]:
        agrees, marked = (
            self._by_sentence([e.stances.get(name, True) for e in self._examples]),
            self._marked(name),
        )
        if agrees[marked].all():
            return np.zeros(len(self._matrix.keys)), 5
        shares = self._by_sentence([1 / (len(each.marked.get(name, ())) or 1) for each in self._examples])
        return self._logistic(agrees, marked * shares * 3)

    def _logistic(self, truths: np.ndarray, worth: np.ndarray) -> tuple[np.ndarray, float]:
        fit = LogisticRegression(
            C=20, solver="liblinear", dual=True, tol=0.05, max_iter=60, intercept_scaling=3, random_state=0
        ).fit(self._matrix.rows[worth > 0], truths[worth > 0], worth[worth > 0])
        return fit.coef_[0], fit.intercept_[0]

    def _marked(self, name: str) -> np.ndarray:
        marked = np.zeros(self._starts[-1], bool)
        for each, start in zip(self._examples, self._starts, strict=False):
            marked[[start + at for at in each.marked.get(name, ())]] = True
        return marked

    def _by_sentence(self, values: Sequence | np.ndarray) -> np.ndarray:
        return np.repeat(values, np.diff(self._starts))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--leave-out", type=Path)
    given = options.parse_args()
    # The tagger's fits are cut short, since further rounds take long and gain nothing.
    warnings.simplefilter("ignore", ConvergenceWarning)
    public, own = examples(given.data)
    kept = [each for each in public if not (given.leave_out and provisions.is_held_out(each.name))]
    TaggerFit([*kept, *own]).model().save(given.leave_out or tagger.SHIPPED)


if __name__ == "__main__":
    main()
