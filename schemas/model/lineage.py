"""Defines what a document says of its place among others. Nothing here depends on another document."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["original", "amendment", "edition"]


@dataclass(frozen=True, slots=True)
class Mention:
    """Holds how a document speaks of another."""

    # The words of the title that it gives, as `Lineage.subject` has them.
    subject: tuple[str, ...]
    # A day, a month or a year, in ISO 8601.
    date: str | None = None
    is_an_amendment: bool = False
    number: tuple[int, ...] = ()
    # The sentence says that this document takes the other's place, or changes the other's words.
    is_replaced: bool = False
    is_changed: bool = False
    # It says that the other is an amendment of which nothing is left.
    is_revoked: bool = False


@dataclass(frozen=True, slots=True)
class Lineage:
    # An `edition` is a policy or the like, which a later one of the same name replaces without saying so.
    role: Role = "original"
    is_draft: bool = False
    # Its date is left blank, so it is a draft if there is a dated copy.
    is_undated: bool = False
    is_withdrawn: bool = False
    # It is an agreement that is amended and restated.
    restates: bool = False
    is_a_letter: bool = False
    # An amendment's number, or an edition's.
    number: tuple[int, ...] = ()
    # The first and the last day on which it applies, if it says.
    since: str | None = None
    until: str | None = None
    # The days by which another document may cite it.
    dates: tuple[str, ...] = ()
    # The words of its title that tell it from others.
    subject: tuple[str, ...] = ()
    # The first word of each party's name, former names too, and all the capitalised words at its top.
    names: tuple[str, ...] = ()
    letterhead: tuple[str, ...] = ()
    # Reference numbers, such as HR-01.
    codes: tuple[str, ...] = ()
    mentions: tuple[Mention, ...] = ()
