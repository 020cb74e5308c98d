"""Defines what is kept between a user's questions: their own words and ids, and no document's text."""

from pydantic import BaseModel

from schemas.names import Address

LONGEST_TOPIC = 300


class Turn(BaseModel, frozen=True):
    """Holds a conversation's last turn, which carries whatever it took from those before it."""

    topic: str
    # The documents of each name that the user gave. An empty entry is a name that was not found.
    named: tuple[tuple[Address, ...], ...]
    cited: tuple[Address, ...]
    # Every document that this turn, or a turn that it used, drew on.
    sources: tuple[Address, ...]
    # The kinds of contract that were named, such as `lease`.
    kinds: frozenset[str] = frozenset()
    # The documents that the user asked to leave out.
    excluded: tuple[Address, ...] = ()
    # Seconds since 1970.
    expires: int
