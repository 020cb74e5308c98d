"""Reads labelled questions, one JSON object a line."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol, Self, TypeVar

from more_itertools import map_reduce
from pydantic import BaseModel, ValidationError, model_validator

from processors.parsing.plain import read_text_file
from schemas.errors import PrivityError, describe_invalid
from schemas.names import Id


class Stratified(Protocol):
    @property
    def stratum(self) -> tuple[str, bool]: ...


M = TypeVar("M", bound=BaseModel)
Q = TypeVar("Q", bound=Stratified)


class LabelledQuestion(BaseModel):
    question: str
    subset: str = "all"
    # The one document that answers it, and where. No spans means that the document has no such clause.
    about: Id | None = None
    spans: list[tuple[int, int]] | None = None
    # Or every document that does. None at all means that nothing answers it.
    relevant: list[Id] | None = None

    @model_validator(mode="after")
    def _has_a_label(self) -> Self:
        if (self.about is None) == (self.relevant is None):
            raise ValueError("give either about or relevant")
        return self

    @property
    def documents(self) -> set[str]:
        return {self.about} if self.about else set(self.relevant or ())

    @property
    def answerable(self) -> bool:
        return bool(self.documents) and self.spans != []

    @property
    def stratum(self) -> tuple[str, bool]:
        return self.subset, self.answerable

    def under(self, prefix: str) -> Self:
        relevant = self.relevant and [prefixed(prefix, name) for name in self.relevant]
        return self.model_copy(
            update={"about": self.about and prefixed(prefix, self.about), "relevant": relevant}
        )


def prefixed(prefix: str, name: str) -> str:
    return f"{prefix.rstrip('/')}/{name}" if prefix else name


def read_labels(path: Path, prefix: str, encodings: Sequence[str]) -> list[LabelledQuestion]:
    return [each.under(prefix) for each in read_lines(path, LabelledQuestion, encodings)]


def read_lines(path: Path, model: type[M], encodings: Sequence[str]) -> list[M]:
    labelled = []
    for number, line in enumerate(read_text_file(path, encodings).split("\n"), 1):
        try:
            labelled += [model.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise PrivityError(
                f"Line {number} of {path} is not a labelled question: {describe_invalid(error)}."
            ) from None
    if not labelled:
        raise PrivityError(f"{path} holds no questions. It needs one JSON object a line.")
    return labelled


def sampled(labelled: Sequence[Q], most: int, seed: int) -> list[Q]:
    """Returns at most so many of each subset, counting those with an answer and those without apart."""
    strata = map_reduce(labelled, lambda each: each.stratum)
    return [
        each for some in strata.values() for each in random.Random(seed).sample(some, min(most, len(some)))
    ]
