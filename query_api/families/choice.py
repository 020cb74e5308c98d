"""Picks, in one family, the members and the days that a question asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from query_api.families.versions import AskedVersion
from query_api.standing import EARLIEST, Standing
from schemas.model.index import Manifest
from schemas.names import Address

# A member, its standing, and whether it is an amendment.
Member = tuple[Manifest, Standing, bool]


@dataclass(frozen=True)
class Choice:
    period: tuple[str, str] | None = None
    members: tuple[Address, ...] = ()
    # The other members are not wanted, even those that are in force.
    is_exclusive: bool = False


def choose(asked: AskedVersion, family: Sequence[Member]) -> Choice:
    """Takes the members in the order in which they take effect."""
    as_of = family[0][1].as_of
    states = [(member, member[1].validity(0, 0)) for member in family]
    superseded = [member for member, state in states if state == "superseded" and not member[2]]
    amendments = [member for member, state in states if member[2] and state != "draft"]
    in_force = [member for member, state in states if member[2] and state == "current"]
    match asked.kind:
        case "all":
            return Choice((EARLIEST, as_of), _addresses([m for m, state in states if state == asked.noun]))
        case "draft" if drafts := [member for member, state in states if state == "draft"]:
            return Choice(asked.period, _addresses(drafts), True)
        case "earlier" | "original" if superseded:
            standing = superseded[0 if asked.kind == "original" else -1][1]
            last = _eve(standing.successors[0].since) if standing.successors else as_of
            return Choice(
                (standing.since, standing.since if asked.kind == "original" else last),
                _addresses([m for m in superseded if m[1] is standing]),
            )
        case "earlier" | "original" if in_force:
            return Choice((EARLIEST, _eve(in_force[0 if asked.kind == "original" else -1][1].since)))
        case "later" if coming := [member[1].since for member, state in states if state == "future"]:
            return Choice((coming[-1], coming[-1]))
        case "edition" if editions := [
            m for m, state in states if not m[2] and state != "draft" and _is_the_edition(asked, m)
        ]:
            is_dead = any(member is editions[-1] and state != "current" for member, state in states)
            return (
                Choice((editions[-1][1].since,) * 2, _addresses(editions[-1:]))
                if is_dead
                else Choice(asked.period)
            )
        case "amendment" if meant := _amendments_meant(asked, amendments):
            day = meant[0][1].since if len(meant) == 1 and asked.asks_for_changes else None
            return Choice((day, day) if day and day > as_of else None, _addresses(meant))
    return Choice(asked.period)


def _is_the_edition(asked: AskedVersion, member: Member) -> bool:
    manifest, standing, _ = member
    if asked.number:
        return manifest.lineage.number == asked.number
    return standing.since.startswith(asked.date) or asked.date in manifest.title


def _amendments_meant(asked: AskedVersion, amendments: Sequence[Member]) -> Sequence[Member]:
    word = asked.noun.split()[-1] if asked.noun.startswith(("deed", "side")) else asked.noun.split()[0]
    called = [each for each in amendments if word[:6] in each[0].title.lower()]
    if word == "letter":
        called = called or [
            each
            for each in amendments
            if not each[0].lineage.number and each[0].card and not each[0].card.kind
        ]
    if asked.date:
        dated = [
            each
            for each in amendments
            if any(day.startswith(asked.date) for day in (each[1].since, *each[0].lineage.dates))
        ]
        return [each for each in dated if each in called] or dated
    if asked.number:
        numbered = [each for each in amendments if each[0].lineage.number == asked.number]
        # One that bears no number is counted, among those of its kind if there are enough.
        counted = (called if len(called) >= asked.number[0] else amendments)[
            asked.number[0] - 1 : asked.number[0]
        ]
        return (
            [each for each in numbered if each in called]
            or numbered
            or [each for each in counted if not each[0].lineage.number]
        )
    return (called or amendments)[-1 if asked.is_the_latest else 0 :]


def _eve(day: str) -> str:
    return day if day == EARLIEST else (date.fromisoformat(day) - timedelta(1)).isoformat()


def _addresses(members: Sequence[Member]) -> tuple[Address, ...]:
    return tuple(manifest.revision.address for manifest, _, _ in members)
