"""Folds an agreement's amendments into its terms, as they stand on one day."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count

from processors.text.language.durations import last_day, next_day, rough_days
from processors.text.language.spans import squeezed
from processors.text.terms import changed
from processors.text.terms.renewal import DOES_NOT_RENEW, renews_by_itself, times_in
from query_api.candidates import PermittedEntry
from query_api.standing import Mark, Provision
from schemas.model.citations import Citation
from schemas.model.terms import CHANGES, NDA_POINTS, PERPETUAL, PRESENT, PROVISIONS, Tag

_RENEWAL = ("renews_automatically", "renewal_term", "renewal_notice")
_APPLYING = ("current", "amended")


@dataclass(slots=True)
class Stated:
    """Holds a term's value, with the words that give it."""

    value: str | bool | None
    source: PermittedEntry
    tag: Tag
    basis: str | int | None = None

    def marks(self, as_of: str) -> list[Mark]:
        standing = self.source.standing
        return standing.marks_on(self.tag.start, self.tag.end, as_of) if standing else []

    def is_ended(self, as_of: str) -> bool:
        """Returns whether an amendment has deleted or replaced these words."""
        return any(each.ends(self.tag.start, self.tag.end) for each in self.marks(as_of))


def stored_for(names: Collection[str]) -> set[str]:
    """Returns the tags from which these terms are worked out."""
    stored = set(names) - {"current_term_ends"}
    stored |= {"expires", *_RENEWAL[:2]} if "current_term_ends" in names else set()
    return stored | ({_RENEWAL[0]} if stored.intersection(_RENEWAL) else set())


@dataclass(slots=True)
class Agreement:
    original: PermittedEntry
    as_of: str
    # In the order in which they take effect. Some may be yet to, or have lapsed.
    amendments: Sequence[PermittedEntry] = ()
    _known: dict[str, Stated | None] = field(default_factory=dict)

    @property
    def members(self) -> list[PermittedEntry]:
        return [self.original, *self.amendments]

    @property
    def lacks_its_base(self) -> bool:
        """Returns whether it is only an amendment, whose silence on a provision says nothing."""
        return self.original.entry.is_amendment

    def term(self, name: str) -> Stated | None:
        """Returns None if it has no such term, or none that can be worked out."""
        stated = self.nearest(name)
        return stated if stated and stated.value is not None and stated.tag.probability >= PRESENT else None

    def nearest(self, name: str) -> Stated | None:
        """Returns words that are just short of being a provision too, and those that give no value."""
        if name not in self._known:
            if name == "current_term_ends":
                self._known[name] = self._current_term()
            else:
                self._known[name] = self._provision(name) if name in PROVISIONS else self._value(name)
        return self._known[name]

    def cite(self, stated: Stated) -> Citation:
        return stated.source.cite(stated.tag, self.as_of)

    def _provision(self, name: str) -> Stated | None:
        standing = _stated(self.original, name)
        for amendment in self.amendments:
            added = [each for each in _stated(amendment, name) if self._changes_something(each)]
            takes_away = any(each.value is None and each.tag.probability >= PRESENT for each in added)
            # One that names its clause has marked it, and leaves other clauses of the kind alone.
            if takes_away and not any(self._is_ended_by(amendment, each) for each in standing):
                standing = []
            standing = [*added, *standing] if name in NDA_POINTS else [*standing, *added]
        left = [each for each in standing if each.value is not None and not each.is_ended(self.as_of)]
        return min(left, key=lambda e: (e.tag.probability < PRESENT, bool(e.marks(self.as_of))), default=None)

    def _value(self, name: str) -> Stated | None:
        stated = next(iter(_stated(self.original, name)), None)
        if not self.amendments or name == "agreement_date":
            return stated
        for amendment in self.amendments:
            for provision, tags in self._changes(amendment):
                marks = [each for each in stated.marks(self.as_of) if each.by == provision] if stated else []
                is_aimed = any(each.effect != "unclear" for each in marks)
                new = [each for tag in tags if (each := _changed(name, stated, is_aimed, amendment, tag))]
                stated = new[-1] if new else stated
        if name in _RENEWAL[1:] and (renews := self.nearest(_RENEWAL[0])) and renews.value is None:
            return None
        return None if stated is None or stated.is_ended(self.as_of) else stated

    def _current_term(self) -> Stated | None:
        expires, renews, length = map(self.term, ("expires", *_RENEWAL[:2]))
        if not (expires and renews) or expires.value == PERPETUAL or str(expires.value) >= self.as_of:
            return expires
        if not length:
            return None
        first, each = next_day(str(expires.value)), str(length.value)
        # A year has up to 366 days where `rough_days` counts 360, and a month 31.
        fewest = max((int(self.as_of[:4]) - int(first[:4]) - 1) * 345 // rough_days(each), 1)
        times = next(n for n in count(fewest) if last_day(first, each, n) >= self.as_of)
        return Stated(
            last_day(first, each, min(times, int(renews.basis or times))), length.source, length.tag
        )

    def _changes(self, amendment: PermittedEntry) -> Iterator[tuple[Provision, list[Tag]]]:
        """Yields each of its changes that applies, with its sentences."""
        standing = amendment.standing
        for each in standing.provisions if standing else ():
            if (
                standing
                and each.applies_on(self.as_of)
                and standing.validity(each.start, each.end) != "deleted"
            ):
                yield (
                    each,
                    [t for t in amendment.tags.get(CHANGES, ()) if each.start < t.end and t.start < each.end],
                )

    def _changes_something(self, stated: Stated) -> bool:
        """Returns False for an amendment's recitals and formalities, and for a change that does not apply."""
        standing, start, end = stated.source.standing, stated.tag.start, stated.tag.end
        return bool(
            standing
            and standing.validity(start, end) in _APPLYING
            and any(each.start < end and start < each.end for each in standing.provisions)
        )

    def _is_ended_by(self, amendment: PermittedEntry, stated: Stated) -> bool:
        marks = (each for each in stated.marks(self.as_of) if each.by.address == amendment.entry.address)
        return any(each.ends(stated.tag.start, stated.tag.end) for each in marks)


def _stated(source: PermittedEntry, name: str) -> list[Stated]:
    return [Stated(tag.value, source, tag, tag.basis) for tag in source.tags.get(name, ())]


def _changed(
    name: str, old: Stated | None, is_aimed: bool, source: PermittedEntry, tag: Tag
) -> Stated | None:
    words, was = squeezed(tag.text), str(old.value) if old and old.value else None
    basis = old.basis if old else None
    if name == "renews_automatically":
        if DOES_NOT_RENEW.search(words):
            return Stated(None, source, tag)
        is_new = renews_by_itself(words) and (is_aimed or "automatic" in words or "successive" in words)
        return Stated(True, source, tag, times_in(words)) if is_new else None
    readers: dict[str, Callable[[], str | None]] = {
        "expires": lambda: changed.changed_expiry(words, was, str(basis) if basis else None, is_aimed),
        "effective_date": lambda: changed.changed_start(words, was, is_aimed),
        "governing_law": lambda: changed.changed_law(words, was, is_aimed),
    }
    value = readers[name]() if name in readers else changed.changed_renewal(words, name, was, is_aimed)
    return Stated(value, source, tag, basis) if value else None
