"""Holds what a question for a list was understood to ask."""

from dataclasses import dataclass, field

from query_api.register.where import Filter
from schemas.names import Address

THEN = " → "


@dataclass
class ListQuestion:
    # With those of the earlier lists that it narrows.
    text: str
    # As `Asking` has them.
    is_explicit: bool
    of_agreements: bool = True
    conditions: list[Filter] = field(default_factory=list)
    # Words before the noun that may give a kind, as in "equipment hire agreements".
    kinds: list[str] = field(default_factory=list)
    # A noun that is itself a kind, such as "lease".
    noun: str = ""
    # What is asked for and is no term. The documents must be searched for it.
    subject: str = ""
    # Words that narrow a provision, and that no filter can apply.
    further_words: list[str] = field(default_factory=list)
    is_plain: bool = True
    # It hardly says that it wants contracts, so that any other reading of it comes first.
    is_faint: bool = False
    # The term that is asked of each of them, as in "when does each lease end?".
    shown: str | None = None
    # What the earlier lists left out by name.
    excluded: tuple[Address, ...] = ()

    def narrow(self, earlier: "ListQuestion") -> None:
        self.text = f"{earlier.text}{THEN}{self.text}"
        self.conditions, self.kinds = [*earlier.conditions, *self.conditions], self.kinds or earlier.kinds
        self.noun = self.noun or earlier.noun
        self.subject, self.is_plain = self.subject or earlier.subject, self.is_plain and earlier.is_plain
