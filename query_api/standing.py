"""Says how far a document's words apply on a given day, by the documents that the asker may read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from processors.text.language.spans import Span
from schemas.model.citations import ChangedBy, Validity
from schemas.model.index import Manifest
from schemas.names import Address

# With `added`, the words still apply and others join them. With `unclear`, the change may be to something else.
Effect = Literal["deleted", "replaced", "edited", "added", "unclear"]
IN_FORCE: tuple[Validity, ...] = ("current", "amended", "deleted")
EARLIEST, LATEST = "0001-01-01", "9999-12-31"


@dataclass(frozen=True, slots=True)
class Provision:
    """Points to the words by which a document changes another, and says when they apply. Days are ISO 8601."""

    address: Address
    start: int
    end: int
    clause: str | None
    # The chunks that hold them.
    ordinals: range
    since: str = EARLIEST
    until: str = LATEST
    # The clauses that it changes or brings in, as `clause_key` spells them.
    targets: tuple[str, ...] = ()
    # It gives an instruction, and does not merely state a term.
    instructs: bool = False
    # It names no clause, so it may change more than was found.
    is_vague: bool = False
    # It gives a party a new name, or puts another in its place.
    renames: bool = False

    def applies_on(self, day: str) -> bool:
        return self.since <= day <= self.until


@dataclass(frozen=True, slots=True)
class Mark:
    """Points to words that a provision changes."""

    start: int
    end: int
    effect: Effect
    by: Provision

    def ends(self, start: int, end: int) -> bool:
        """Returns whether it leaves nothing of the span, but for a heading."""
        left = max(self.start - start, 0) + max(end - self.end, 0)
        return self.effect in ("deleted", "replaced") and left <= min(60, (end - start) // 2)


@dataclass(frozen=True)
class Standing:
    as_of: str = LATEST
    is_draft: bool = False
    since: str = EARLIEST
    # Its last day, if it says. A withdrawn document's has passed.
    until: str = LATEST
    successors: Sequence[Provision] = ()
    # What others do to its words, the earliest first, and what it does to theirs.
    marks: Sequence[Mark] = ()
    provisions: Sequence[Provision] = ()
    # An amendment's words about itself, such as its own governing law.
    formalities: Sequence[Span] = ()
    family: Mapping[Address, Manifest] = field(default_factory=dict)
    # The question asks about these days, if not about `as_of`, or for one member of the family.
    asked_period: tuple[str, str] | None = None
    is_asked_for: bool = False
    is_passed_over: bool = False

    @property
    def period(self) -> tuple[str, str]:
        return self.asked_period or (self.as_of, self.as_of)

    def validity(self, start: int, end: int, day: str | None = None) -> Validity:
        day = day or self.as_of
        if self.is_draft:
            return "draft"
        own = [each for each in self.provisions if _overlap(each, start, end)]
        if self.begins(start, end) > day:
            return "future"
        if self._successors_on(day) or min(self.until, max((e.until for e in own), default=LATEST)) < day:
            return "superseded"
        marks = self.marks_on(start, end, day)
        ending = [each for each in marks if each.ends(start, end)]
        if ending and ending[-1].effect == "deleted":
            return "deleted"
        # One passage may hold a change that applies beside one that has lapsed, or is yet to come.
        return "amended" if marks or not all(each.applies_on(day) for each in own) else "current"

    def begins(self, start: int, end: int) -> str:
        return min((each.since for each in self.provisions if _overlap(each, start, end)), default=self.since)

    def marks_on(self, start: int, end: int, day: str) -> list[Mark]:
        # An amendment may quote the dead words, and the quotation is then dead only apart from the new ones.
        return [
            each
            for each in self.marks
            if _overlap(each, start, end)
            and each.by.applies_on(day)
            and not (each.by in self.provisions and end > each.end + 40)
        ]

    def changes_to(self, start: int, end: int) -> list[Provision]:
        """Returns what has changed the words by `as_of`, the latest first."""
        if self.validity(start, end) in ("draft", "future"):
            return []
        found = self._successors_on(self.as_of) or [each.by for each in self.marks_on(start, end, self.as_of)]
        return list(dict.fromkeys(reversed(found)))

    def changed_by(self, start: int, end: int) -> tuple[ChangedBy, ...]:
        return tuple(map(self.cite, self.changes_to(start, end)))

    def cite(self, provision: Provision) -> ChangedBy:
        manifest = self.family[provision.address]
        return ChangedBy(
            document=manifest.revision.document,
            version=manifest.revision.version,
            revision=manifest.text_hash,
            title=manifest.title,
            clause=provision.clause,
            start=provision.start,
            end=provision.end,
            effective=None if provision.since == EARLIEST else provision.since,
        )

    def is_wanted(self, start: int, end: int) -> bool:
        """Returns whether the question asks for such words: those in force, unless it says otherwise."""
        if self.is_asked_for or self.is_passed_over:
            return self.is_asked_for
        first, last = self.period
        day = max(first, self.begins(start, end))
        return (
            day <= last and self.validity(start, end, day) in IN_FORCE and not self.is_formality(start, end)
        )

    def is_formality(self, start: int, end: int) -> bool:
        covered = sum(max(min(end, last) - max(start, first), 0) for first, last in self.formalities)
        return 2 * covered > end - start and not self._has_a_change(start, end)

    def first_formality(self, start: int, end: int) -> int | None:
        """Returns where the span goes on from a change to a formality, if it does."""
        inside = (first for first, _ in self.formalities if start < first < end)
        return next(
            (at for at in inside if self._has_a_change(start, at) and not self._has_a_change(at, end)), None
        )

    def _has_a_change(self, start: int, end: int) -> bool:
        return any(_overlap(each, start, end) for each in self.provisions)

    def _successors_on(self, day: str) -> list[Provision]:
        return [each for each in self.successors if each.since <= day]


def _overlap(words: Provision | Mark, start: int, end: int) -> bool:
    return words.start < end and start < words.end
