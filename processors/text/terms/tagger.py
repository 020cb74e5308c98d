"""Finds the sentences of a contract that are of each kind."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from processors.text.terms.denials import denies
from processors.text.terms.linear import LinearModel
from processors.text.terms.sentences import Sentence

SHIPPED = Path(__file__).with_name("tagger.npz")


def stance_of(name: str) -> str:
    """Returns the name of the score that says which way a point of an NDA goes."""
    return f"{name}+"


class Tagged:
    def __init__(self, model: LinearModel, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        probabilities = 1 / (1 + np.exp(-model.scores(sentences).clip(-30, 30)))
        self._probabilities = dict(zip(model.names, probabilities.T, strict=True))

    def best(self, name: str, least: float, most: int) -> list[tuple[int, float]]:
        """Returns the places and the probabilities of the likeliest sentences, the best first."""
        probabilities = self._probabilities[name]
        places = np.flatnonzero(probabilities >= least)
        ordered = places[np.argsort(-probabilities[places], kind="stable")].tolist()
        stating = (at for at in ordered if not denies(name, self.sentences[at].words))
        return [(at, float(probabilities[at])) for at in islice(stating, most)]

    def probability(self, name: str, at: int) -> float:
        return float(self._probabilities[name][at])
