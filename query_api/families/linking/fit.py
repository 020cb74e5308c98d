"""Weighs how well what one document says fits another: its parties, its title, its date and its reference number."""

from collections.abc import Sequence
from datetime import date

from processors.text.language.proper_names import is_distinctive
from processors.text.language.sketch import likeness
from processors.text.language.words import singular, words_of
from schemas.model.index import Manifest
from schemas.model.lineage import Lineage, Mention

# A contract is often cited by the day that it was signed, which is a little off the day that it gives.
_DAYS_OFF = 45
# Two texts that name no issuer are one body's when they are this alike.
_ALIKE = 0.3
_A_COPY = 0.7
_FORMS = frozenset(
    ("the", "inc", "incorporated", "ltd", "limited", "co", "company", "corp", "corporation", "llc")
)
_LETTERHEAD_WORDS = """thi approved approval owner version edition issue issued revision review document control title
    number department human resource people finance legal compliance operation management manager office team
    committee scope introduction welcome overview staff applie application from updated last next summary what when
    where with procedure handbook manual standard reference statu confidential internal definition principle
    responsibilitie"""
_IN_ANY_LETTERHEAD = frozenset(_LETTERHEAD_WORDS.split())


def shared_parties(one: Lineage, other: Lineage) -> int:
    return max(
        sum(name in b.names or name in b.letterhead for name in a.names)
        for a, b in ((one, other), (other, one))
    )


def have_sister_parties(one: Manifest, other: Manifest) -> bool:
    """Returns whether each has a company that the other lacks, and the two begin alike, as those of one group do."""
    return bool(_lacking(one, other) & _lacking(other, one))


def _lacking(one: Manifest, other: Manifest) -> set[tuple[str, ...]]:
    """Returns the first word of each of its parties that the other does not have."""
    if not (one.card and other.card):
        return set()
    known = set(map(_plain, (*other.card.parties, *other.card.aliases)))
    return {name[:1] for name in map(_plain, one.card.parties) if len(name) > 1 and name not in known}


def _plain(name: str) -> tuple[str, ...]:
    return tuple(singular(word) for word in words_of(name) if len(word) > 1 and word not in _FORMS)


def is_same_subject(one: Lineage, other: Lineage) -> bool:
    """Allows for the issuer's name before either title."""
    apart = set(one.subject) ^ set(other.subject)
    return bool(set(one.subject) & set(other.subject)) and apart <= {*one.names, *other.names}


def is_same_issuer(one: Manifest, other: Manifest) -> bool:
    if shared_parties(one.lineage, other.lineage):
        return True
    if one.lineage.names and other.lineage.names:
        return False
    heads = set(one.lineage.letterhead) & set(other.lineage.letterhead)
    shared = heads - {*one.lineage.subject, *other.lineage.subject} - _IN_ANY_LETTERHEAD
    return (
        any(each.isalpha() and len(each) > 3 and is_distinctive(each) for each in shared)
        or likeness(one.sketch, other.sketch) >= _ALIKE
    )


def with_copies(found: Sequence[Manifest], others: Sequence[Manifest]) -> list[Manifest]:
    """Adds those of the others that are the same document again, as a PDF is beside its Word file."""
    return [each for each in others if any(_is_a_copy(each, one) for one in found)]


def _is_a_copy(one: Manifest, other: Manifest) -> bool:
    first, second = (
        (each.lineage.role, each.lineage.subject, each.lineage.number, each.since) for each in (one, other)
    )
    return one is other or (first == second and likeness(one.sketch, other.sketch) >= _A_COPY)


def mention_fit(mention: Mention, lineage: Lineage) -> float:
    """Returns up to 3 for the date and 2 for the title, and 0 if either is plainly another document's."""
    by_date, by_title = _date_fit(mention, lineage), _title_fit(mention, lineage)
    if by_date == 0 or (by_title == 0 and by_date != 3):
        return 0
    return (by_date or 0) + 2 * (by_title or 0)


def amended_by_fit(amendment: Manifest, base: Manifest) -> float:
    """Returns 0 unless the amendment may be to this document."""
    own, other = amendment.lineage, base.lineage
    mentions = [each for each in own.mentions if not each.is_an_amendment]
    dated = [each for each in mentions if each.date and other.dates]
    # With the base missing, its title alone would fit next year's contract too.
    fits = [mention_fit(each, other) for each in dated or mentions]
    fit = max((each + (0.5 if each and not at else 0) for at, each in enumerate(fits)), default=0)
    has_its_code, parties = bool(set(own.codes) & set(other.codes)), shared_parties(own, other)
    if has_its_code and (fit or not dated or any(_title_fit(each, other) for each in mentions)):
        fit += 3
    if other.role == "edition":
        return fit if fit >= 2 and (not (own.names and other.names) or parties) else 0
    if parties > 1:
        is_nameless = not dated and not any(each.subject for each in mentions[:1])
        return fit + 1 if fit >= 1 or is_nameless else 0
    # A party may have been renamed, or have assigned its side.
    return fit if fit >= (4 if parties else 7) else 0


def _date_fit(mention: Mention, lineage: Lineage) -> float | None:
    if not (mention.date and lineage.dates):
        return None
    if any(day.startswith(mention.date) for day in lineage.dates):
        return 1 + mention.date.count("-")
    if mention.date.count("-") < 2 or _title_fit(mention, lineage) != 1:
        return 0
    off = date.fromisoformat(lineage.dates[0]) - date.fromisoformat(mention.date)
    return 0.5 if abs(off.days) <= _DAYS_OFF else 0


def _title_fit(mention: Mention, lineage: Lineage) -> float | None:
    title = set(lineage.subject)
    said = set(mention.subject) - (set(lineage.letterhead) - title)
    return len(said & title) / (len(said) * len(title)) ** 0.5 if said and title else None
