"""Defines conditions on the numeric fields that every chunk carries. Both stores compile the same tree."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

ListField = Literal["allow", "facets"]
ScalarField = Literal[
    "document",
    "revision",
    "shard",
    "day",
    "matter",
    "document_wall",
    "matter_wall",
    "document_restriction",
    "matter_restriction",
]


@dataclass(frozen=True, slots=True)
class ContainsAny:
    field: ListField
    values: Collection[int]


@dataclass(frozen=True, slots=True)
class Among:
    field: ScalarField
    values: Collection[int]


@dataclass(frozen=True, slots=True)
class NotAmong:
    field: ScalarField
    values: Collection[int]


@dataclass(frozen=True, slots=True)
class Between:
    """Matches a range, with both ends included."""

    field: ScalarField
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Condition", ...]


Condition = ContainsAny | Among | NotAmong | Between | AllOf | AnyOf
