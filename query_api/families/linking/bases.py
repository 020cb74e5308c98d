"""Finds the agreement that an amendment is to, and any earlier amendment that it changes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from query_api.families.linking.fit import (
    amended_by_fit,
    have_sister_parties,
    mention_fit,
    shared_parties,
    with_copies,
)
from query_api.families.order import UNKNOWN
from schemas.events.documents import Revision
from schemas.model.index import Manifest
from schemas.model.lineage import Mention

_SAME_NUMBER = 4


def likely_bases(
    amendment: Manifest, others: Sequence[Manifest], replacements: Sequence[tuple[Manifest, Manifest]]
) -> list[Manifest]:
    """Takes as `replacements` each superseded document with the one that replaced it, the earliest first."""
    if amendment.lineage.role != "amendment":
        return []
    made = amendment.date or amendment.since or UNKNOWN
    latest = max(made, amendment.since or "")
    earlier = (
        each
        for each in others
        if each.lineage.role != "amendment" and min(each.lineage.dates or [""]) <= latest
    )
    fits = [(amended_by_fit(amendment, each), each) for each in earlier]
    most = max((fit for fit, _ in fits), default=0)
    reached, replaced = {each.revision: each for fit, each in fits if 0 < fit == most}, set[Revision]()
    # An amendment cites the original's date even after that has been restated.
    for old, new in replacements:
        if old.revision in reached and (new.since or UNKNOWN) <= made:
            reached[new.revision] = new
            replaced.add(old.revision)
    best = [each for each in reached.values() if each.revision not in replaced]
    # A group's companies sign like contracts on one day. A lone one may have been assigned within the group.
    best = [each for each in best if not have_sister_parties(amendment, each)] or best
    # Two copies of one contract are both amended. Between two contracts there is no telling.
    is_one = len({(each.lineage.subject, each.lineage.dates[:1]) for each in best}) == 1
    names = sorted((set(each.lineage.names) for each in best), key=len)
    return best if is_one and all(each <= names[-1] for each in names) else []


def with_later_names(base: Manifest, amendments: Iterable[Manifest]) -> Manifest:
    names = {*base.lineage.names, *(name for each in amendments for name in each.lineage.names)}
    return base.model_copy(update={"lineage": replace(base.lineage, names=tuple(sorted(names)))})


def cite_one_base(one: Manifest, other: Manifest) -> bool:
    first, second = (
        {m.date for m in each.lineage.mentions if m.date and not m.is_an_amendment} for each in (one, other)
    )
    return bool(first & second) and shared_parties(one.lineage, other.lineage) > 1


def amendments_changed(later: Manifest, earlier: Sequence[Manifest]) -> list[Manifest]:
    """Takes the earlier amendments to the same base, in order."""
    changed = (each for each in later.lineage.mentions if each.is_changed and each.is_an_amendment)
    revoked = amendments_revoked(later, earlier)
    return [each for mention in changed for each in _meant(mention, earlier) if each not in revoked]


def amendments_revoked(later: Manifest, earlier: Sequence[Manifest]) -> list[Manifest]:
    revoked = (each for each in later.lineage.mentions if each.is_revoked)
    return [each for mention in revoked for each in _meant(mention, earlier)]


def _meant(mention: Mention, earlier: Sequence[Manifest]) -> list[Manifest]:
    """Returns the one that is meant by "the First Variation" or "Amendment No. 1"."""
    fits = {
        at: mention_fit(mention, each.lineage)
        + _SAME_NUMBER * (mention.number == (each.lineage.number or (at + 1,)))
        for at, each in enumerate(earlier)
        if not (mention.number and each.lineage.number and mention.number != each.lineage.number)
    }
    best = [earlier[at] for at in sorted(fits, key=lambda at: (fits[at], at))[-1:] if fits[at] > 0]
    return with_copies(best, earlier)
