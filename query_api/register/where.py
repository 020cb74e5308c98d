"""Defines the conditions that a register is filtered by, and says them in words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from processors.text.cards.search_words import KIND_OF, kinds_of
from processors.text.language.dates import in_words
from processors.text.language.durations import duration_in_words, rough_days
from processors.text.language.places import with_its_parts
from processors.text.language.words import both_numbers, words_of
from query_api.register.agreement import Agreement
from query_api.standing import LATEST
from schemas.model.terms import NDA_POINTS, PERPETUAL, TERMS, Sought

PARTY, KIND, AMENDED = "party", "kind", "amended"
# Each of these names all of a kind, where "reseller" names only some distribution agreements.
_WHOLE_KINDS = frozenset((*KIND_OF.values(), "ndas", "confidentiality", "license", "nondisclosure"))
_BOUNDS = {"date": ("on ", "on or after", "on or before"), "duration": ("", "at least", "at most")}
_HAPPENS = {
    "agreement_date": "dated",
    "effective_date": "starting",
    "expires": "whose stated term ends",
    "current_term_ends": "whose current term ends",
}


@dataclass(frozen=True)
class Range:
    """Takes in both its ends, which are days or durations."""

    low: str | None = None
    high: str | None = None


@dataclass(frozen=True)
class Condition:
    """Holds when the term has any of the values. With none, it holds when the agreement has the term at all."""

    name: str
    values: tuple[str | bool | Range, ...] = ()
    # An agreement whose value is unknown matches neither a value nor its opposite.
    is_negated: bool = False

    def holds(self, agreement: Agreement) -> bool:
        if self.name == AMENDED:
            return bool(agreement.amendments) != self.is_negated
        if self.name in (PARTY, KIND):
            names = _names(agreement) if self.name == PARTY else [_kind(agreement)]
            fits = any(_has_words(name, str(each), self.name) for name in names for each in self.values)
            return fits != self.is_negated
        stated = agreement.term(self.name)
        value = stated.value if stated else None
        if TERMS[self.name].type == "yes_no":
            if value is None and agreement.lacks_its_base:
                return False
            # Only an NDA's point is ever false. Any other provision is there or not.
            found = value if self.name in NDA_POINTS else bool(value)
            return (found in self.values if self.values else value is not None) != self.is_negated
        if value is None or not self.values:
            return (value is not None) != self.is_negated and not self.values
        return any(self._fits(str(value), each) for each in self.values) != self.is_negated

    def _fits(self, value: str, wanted: str | bool | Range) -> bool:
        if TERMS[self.name].type == "text":
            return value.casefold() in {each.casefold() for each in with_its_parts(str(wanted))}
        low, high = (wanted.low, wanted.high) if isinstance(wanted, Range) else (str(wanted),) * 2
        if TERMS[self.name].type == "duration":
            return rough_days(low or "P0D") <= rough_days(value) <= rough_days(high or value)
        return (low or "") <= value <= (high or LATEST)

    @property
    def sought(self) -> Iterator[Sought]:
        """Yields what an agreement without amendments must itself have, if it is to match."""
        if self.name not in TERMS or (
            self.is_negated and (not self.values or TERMS[self.name].type == "yes_no")
        ):
            return
        only = self.values[0] if len(self.values) == 1 and not self.is_negated else None
        if self.name == "current_term_ends":
            yield (
                Sought("expires", high=only.high or LATEST) if isinstance(only, Range) else Sought("expires")
            )
        elif isinstance(only, Range) and TERMS[self.name].type == "date":
            yield Sought(self.name, only.low or "", only.high or LATEST)
        elif self.name == "governing_law" and isinstance(only, str) and len(with_its_parts(only)) == 1:
            yield Sought(self.name, only, only)
        elif False not in self.values or self.name in NDA_POINTS:
            yield Sought(self.name)

    def __str__(self) -> str:
        """Returns words that follow "agreements"."""
        values, no = " or ".join(self._in_words(each) for each in self.values), "not " * self.is_negated
        if self.name == AMENDED:
            return f"{'without' if self.is_negated else 'with'} an amendment"
        if self.name in (PARTY, KIND):
            return f"{no}{'with' if self.name == PARTY else 'of the kind'} {values}"
        term = TERMS[self.name]
        if term.stances and self.values:
            return f"of which {'none' if self.is_negated else 'each'} {term.stances[self.values[0] is False]}"
        if term.type == "yes_no" or not self.values:
            return f"{'without' if self.is_negated != (self.values == (False,)) else 'with'} {term.label}"
        if self.values == (PERPETUAL,):
            return f"with {'a' if self.is_negated else 'no'} fixed end"
        if self.name == "governing_law":
            return f"{no}governed by the law of {values}"
        return (
            f"{_HAPPENS[self.name]} {no}{values}"
            if term.type == "date"
            else f"in which {term.label} is {no}{values}"
        )

    def _in_words(self, value: str | bool | Range) -> str:
        if not isinstance(value, Range):
            return f"“{value}”" if self.name in (PARTY, KIND) else str(value)
        low, high = (each and value_in_words(self.name, each) for each in (value.low, value.high))
        exactly, least, most = _BOUNDS[TERMS[self.name].type]
        if low and high:
            return f"{exactly}{low}" if low == high else f"from {low} to {high}"
        return f"{least} {low}" if low else f"{most} {high or 'any time'}"


@dataclass(frozen=True)
class Either:
    options: tuple[Condition, ...]
    sought: tuple[Sought, ...] = ()

    def holds(self, agreement: Agreement) -> bool:
        return any(each.holds(agreement) for each in self.options)

    def __str__(self) -> str:
        return " or ".join(map(str, self.options))


Filter = Condition | Either


def value_in_words(name: str, value: str) -> str:
    if TERMS[name].type == "duration":
        return duration_in_words(value)
    return in_words(value) if TERMS[name].type == "date" and value != PERPETUAL else value


def names_in(conditions: Sequence[Filter]) -> list[str]:
    every = (one for each in conditions for one in (each.options if isinstance(each, Either) else [each]))
    return list(dict.fromkeys(each.name for each in every if each.name in TERMS))


def _names(agreement: Agreement) -> Iterator[str]:
    """A party may have another name in an amendment."""
    for each in agreement.members:
        yield from (*each.entry.parties, *each.entry.aliases)


def _kind(agreement: Agreement) -> str:
    return f"{agreement.original.entry.title} {agreement.original.entry.kind or ''}"


def _has_words(name: str, wanted: str, field: str) -> bool:
    has = words_of(name)
    kinds = kinds_of(has) if field == KIND else set()
    initials = "".join(word[0] for word in has)
    return all(
        any(form in has for form in both_numbers(word))
        or (word in _WHOLE_KINDS and KIND_OF[word] in kinds)
        or (field == KIND and len(word) == 3 and word in initials)
        for word in words_of(wanted)
    )
