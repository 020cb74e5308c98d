"""Picks, in one family, the members and the days that a question asks for."""

from collections.abc import Sequence
from dataclasses import dataclass

from query_api.families.asking.periods import Period
from query_api.families.asking.versions import AskedVersion
from query_api.families.order import eve
from query_api.standing import EARLIEST, Standing
from schemas.model.citations import Validity
from schemas.model.index import Manifest
from schemas.names import Address


@dataclass(frozen=True)
class Member:
    manifest: Manifest
    standing: Standing
    is_amendment: bool

    @property
    def validity(self) -> Validity:
        return self.standing.validity(0, 0)

    @property
    def number(self) -> tuple[int, ...]:
        return self.manifest.lineage.number


@dataclass(frozen=True)
class Choice:
    period: Period | None = None
    members: tuple[Address, ...] = ()
    # The other members are not wanted, even those that are in force.
    is_exclusive: bool = False


def choose(asked: AskedVersion, family: Sequence[Member], as_of: str) -> Choice:
    """Takes the members in the order in which they take effect. If none is what was asked for, those in force are."""
    drafts = [each for each in family if each.validity == "draft"]
    made = [each for each in family if each.validity != "draft"]
    match asked.kind:
        case "all":
            return Choice((EARLIEST, as_of), _addresses(drafts if asked.noun == "draft" else []))
        case "draft" if drafts:
            return Choice(asked.period, _addresses(drafts), is_exclusive=True)
        case "earlier" | "original":
            return _earlier(made, 0 if asked.kind == "original" else -1, as_of)
        case "later" if coming := [each.standing.since for each in made if each.validity == "future"]:
            return Choice((coming[-1], coming[-1]))
        case "edition":
            editions = [each for each in made if not each.is_amendment and _is_the_edition(asked, each)]
            if editions and all(each.validity != "current" for each in editions):
                return Choice((editions[-1].standing.since,) * 2, _addresses(editions[-1:]))
        case "amendment" if meant := _amendments(asked, [each for each in made if each.is_amendment]):
            day = meant[0].standing.since
            return Choice((day, day) if len(meant) == 1 and day > as_of else None, _addresses(meant))
    return Choice(asked.period)


def _earlier(family: Sequence[Member], which: int, as_of: str) -> Choice:
    """Returns the first or the last edition that was replaced, or else the time before that amendment."""
    if editions := [each for each in family if each.validity == "superseded" and not each.is_amendment]:
        standing = editions[which].standing
        last = eve(standing.successors[0].since) if standing.successors else as_of
        return Choice((standing.since, last if which else standing.since), _addresses([editions[which]]))
    amendments = [each for each in family if each.is_amendment and each.validity == "current"]
    return Choice((EARLIEST, eve(amendments[which].standing.since)) if amendments else None)


def _is_the_edition(asked: AskedVersion, member: Member) -> bool:
    if asked.number:
        return member.number == asked.number
    return bool(asked.date) and (
        member.standing.since.startswith(asked.date) or asked.date in member.manifest.title
    )


def _amendments(asked: AskedVersion, amendments: Sequence[Member]) -> Sequence[Member]:
    called = [each for each in amendments if how_well_called(each.manifest, asked.noun)]
    if asked.date:
        days = [(each, (each.standing.since, *each.manifest.lineage.dates)) for each in amendments]
        meant = [each for each, own in days if any(day.startswith(asked.date) for day in own)]
    elif asked.number:
        # One that bears no number is counted, among those of its kind if there are enough.
        place = asked.number[0]
        counted = (called if len(called) >= place else amendments)[place - 1 : place]
        meant = [each for each in amendments if each.number == asked.number] or [
            each for each in counted if not each.number
        ]
    else:
        return (called or amendments)[-1 if asked.is_the_latest else 0 :]
    return [each for each in meant if each in called] or meant


def how_well_called(manifest: Manifest, noun: str) -> int:
    """Returns 2 if the noun, such as "deed of variation", is in its title, 1 if it is of that kind, and else 0."""
    word, title = noun.split()[-1 if noun.startswith(("deed", "side")) else 0], manifest.title.lower()
    # A letter's title is its subject.
    return (
        2 if noun in title else int((word == "letter" and manifest.lineage.is_a_letter) or word[:5] in title)
    )


def _addresses(members: Sequence[Member]) -> tuple[Address, ...]:
    return tuple(each.manifest.revision.address for each in members)
