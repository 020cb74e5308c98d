"""Holds the learned ranker's weights, and applies them to signs."""

from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from schemas.errors import PrivityError, describe_invalid

Values = NDArray[np.float64]
# Each sign has a value for each item, or one for all of them.
Signs = dict[str, Values]


class Scorer(BaseModel, frozen=True):
    """Sums the weighted signs, and a few hidden units, by which one sign's worth can depend on another."""

    # For each sign, its weight in the sum and then in each unit.
    weights: dict[str, list[float]]
    biases: list[float]
    units: list[float]

    def score(self, signs: Signs) -> Values:
        mixed = as_matrix(signs, list(self.weights)) @ np.array(list(self.weights.values())) + self.biases
        return np.asarray(mixed[:, 0] + np.tanh(mixed[:, 1:]) @ self.units)

    def probability(self, signs: Signs) -> float:
        """Takes the signs of one item, whose score is its log-odds."""
        return float(1 / (1 + np.exp(-self.score(signs)[0])))


class Weights(BaseModel, frozen=True):
    # Chooses what the cross-encoder reads, and orders the passages when it reads none.
    shortlist: Scorer
    passages: Scorer
    statements: Scorer
    # Gives the log-odds that the quotations hold the deciding words.
    confidence: Scorer
    # Gives the log-odds that anything answers the question.
    hope: Scorer
    # An answer is `answered` from this confidence up, and `not_found` below this hope.
    sure: float
    hopeless: float

    @classmethod
    def load(cls, path: Path | None = None) -> Self:
        try:
            return cls.model_validate_json((path or files(__package__) / "weights.json").read_bytes())
        except (OSError, ValidationError) as error:
            cause = describe_invalid(error) if isinstance(error, ValidationError) else error.strerror
            raise PrivityError(f"{path} does not hold the ranker's weights: {cause}.") from None


def as_matrix(signs: Mapping[str, Values], names: Sequence[str]) -> Values:
    return np.column_stack(np.broadcast_arrays(*(signs[name] for name in names))).astype(float)


def softmax(scores: Values) -> Values:
    shares = np.exp(scores - scores.max())
    return np.asarray(shares / shares.sum())
