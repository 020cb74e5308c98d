"""Finds the edition or the agreement that a later one takes the place of."""

from collections.abc import Sequence

from processors.text.language.sketch import likeness
from query_api.families.linking.fit import (
    have_sister_parties,
    is_same_issuer,
    is_same_subject,
    mention_fit,
    shared_parties,
    with_copies,
)
from query_api.families.order import precedes
from schemas.model.index import Manifest
from schemas.model.lineage import Lineage, Mention

_SURE_OF_A_MENTION, _MUCH_ALIKE = 2, 0.3


def replaced_documents(later: Manifest, others: Sequence[Manifest]) -> list[Manifest]:
    """Takes the others with the earliest first, and returns those that it directly replaces."""
    if later.lineage.role == "amendment":
        return []
    earlier = [each for each in others if each.lineage.role != "amendment" and precedes(each, later)]
    return with_copies(
        (_editions if later.lineage.role == "edition" else _agreement)(later, earlier), earlier
    )


def _editions(later: Manifest, earlier: Sequence[Manifest]) -> list[Manifest]:
    """A policy may replace several, and of each only the latest edition."""
    found = list[Manifest]()
    for each in reversed(earlier):
        if _is_an_edition_of(later, each) and not any(_is_an_edition_of(one, each) for one in found):
            found.append(each)
            if not later.lineage.mentions:
                break
    return found


def _is_an_edition_of(later: Manifest, earlier: Manifest) -> bool:
    own, other = later.lineage, earlier.lineage
    has_its_code = bool(own.codes) and own.codes[:1] == other.codes[:1]
    is_named = is_same_subject(own, other) or any(_is_its_title(each, other) for each in _replaced(own))
    return (
        other.role == "edition"
        and (has_its_code or is_named or _is_retitled(later, earlier))
        and is_same_issuer(later, earlier)
    )


def _is_retitled(later: Manifest, earlier: Manifest) -> bool:
    """A like title alone may be another policy's, so the numbers must run on and the texts be alike."""
    own, other = later.lineage, earlier.lineage
    runs_on = bool(other.number) and other.number < own.number and own.number[0] - other.number[0] <= 1
    is_near = len(set(own.subject) ^ set(other.subject)) == 1 and not (own.codes and other.codes)
    return runs_on and is_near and likeness(later.sketch, earlier.sketch) >= _MUCH_ALIKE


def _is_its_title(mention: Mention, lineage: Lineage) -> bool:
    """Allows for the issuer's name before the title."""
    said, title = set(mention.subject), set(lineage.subject)
    return bool(said) and (
        mention.subject == lineage.codes[:1] or said - (set(lineage.letterhead) - title) == title
    )


def _agreement(later: Manifest, earlier: Sequence[Manifest]) -> list[Manifest]:
    """Next year's contract between the same parties replaces nothing unless it says so."""
    own = later.lineage
    theirs = [
        each
        for each in earlier
        if shared_parties(own, each.lineage) >= min(2, len(own.names) or 1)
        and not have_sister_parties(later, each)
    ]
    mentions = [each for each in _replaced(own) if each.date or own.restates]
    cited = [
        each for each in theirs if any(mention_fit(m, each.lineage) >= _SURE_OF_A_MENTION for m in mentions)
    ]
    return (cited or [each for each in theirs if own.restates and is_same_subject(own, each.lineage)])[-1:]


def _replaced(lineage: Lineage) -> list[Mention]:
    return [
        each
        for each in lineage.mentions
        if (each.is_replaced or lineage.restates) and not each.is_an_amendment
    ]
