"""Describes the documents that a file is, may be, or was copied from, and how alike two paths are."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath

from privity.publishing.catalog import Trace


@dataclass(frozen=True)
class Predecessors:
    documents: list[Trace] = field(default_factory=list)
    sure: bool = True
    # They are still in place, and the file has their bytes.
    is_copy: bool = False

    @property
    def names(self) -> list[str]:
        return [each.document for each in self.documents]

    @property
    def is_rename(self) -> bool:
        return self.sure and not self.is_copy


def nearest(new: str, olds: Sequence[Trace]) -> list[Trace]:
    best = max((_likeness(new, each.document) for each in olds), default=None)
    return [each for each in olds if _likeness(new, each.document) == best]


def is_nearer(new: str, old: Trace, others: Sequence[Trace]) -> bool:
    """Returns whether the new path is in the old one's folder, or more like it than like any of the others."""
    is_beside = PurePosixPath(new).parent == PurePosixPath(old.document).parent
    return is_beside or all(_likeness(new, old.document) > _likeness(new, other.document) for other in others)


def _likeness(new: str, old: str) -> tuple[int, int]:
    """Returns how many parts two paths share at their ends, and then at their starts."""

    def shared(ones: list[str], others: list[str]) -> int:
        return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(ones, others, strict=False))))

    ones, others = new.split("/"), old.split("/")
    return shared(ones[::-1], others[::-1]), shared(ones, others)
