"""Finds the sentences that give the day on which a contract was made, the day it starts, and the days it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from processors.text.cards.dates import is_cited, takes_effect
from processors.text.language.dates import WrittenDate, dates_in
from processors.text.language.spans import preceding
from processors.text.terms.tagger import Tagged
from schemas.model.text import Card

_SIGNED_ON = re.compile(
    r"(?i)\b(?:dated?|signed(?: on)?|executed(?: on)?|as of|made on|on this|on the|this)\b[\s:_|,.]*(?:the )?$"
    r"|(?:/s/|\bsigned\b|\bin witness).{0,160}$"
)
_SIGNING = re.compile(r"(?i)/s/|\bin witness|\bsigned\b|\bsignature|\bby:|\bgez\b")
_MADE = re.compile(
    r"(?i)\b(?:dated|made|reached|enter(?:ed)?|executed|concluded|^given)\b"
    r"|\b(?:signed|agreed)(?: on)? (?:the |this )?$"
    r"|(?<!ive )(?<!ent )(?<!art )(?<!iry )(?<!end )(?<!ion )"
    r"\bdate(?: of (?:this )?\w+| and [\w ]{1,20})?[\s:|]*$|\bon this $"
)
_OF_ANOTHER = re.compile(
    r"(?i)^\W*whereas|\b(?:from|until|through|to be held|for the|by|ending|expir\w+|commenc\w+(?: on)?) (?:the )?$"
)
_IS_EFFECTIVE = re.compile(
    r"(?i)\b(?:agreement|contract|amendment|addendum|engages)\b.*\b(?:effective|as of)\b.{0,25}$"
)
_IN_PROSE = re.compile(r"\b(?!(?:day|the|and)\b)[a-z]{3,} (?:on )?(?:the )?$|Source:")
_A_PLACE = re.compile(r"(?:[A-Z][a-z]+,? ){0,3}(?:the )?|[\s|]*")
_IN_A_TERM = re.compile(
    r"(?i)\b(?:from|until|to|by|is|shall|effective|start\w*|end\w*|expir\w+|commenc\w+|period)\b"
)
_STARTS = re.compile(
    r"(?i)\b(?:effect|force\b|start date|(?:agreement|contract|lease|term|it) (?:\w+ )?(?:commenc|begin|start)|restate)"
)
_THE_START = r"(?<!option )(?<!rent )(?<!warranty )(?:effective|commencement|start(?:ing)?) date"
_ON_SIGNING = re.compile(
    r"""\b(?:effective|effect|force|valid|commenc\w+|begins?|starts?)\b[^.;]{0,30}?
        \b(?:its\ date|(?:day|date)\ (?:hereof|it\ is|of\ (?:this|the\ agreement)
            |(?:this|the\ last)\b.{0,30}(?:signed|executed)|(?:first\ )?(?:written\ |set\ forth\ |stated\ )?above
            |first|of\ (?:its\ )?(?:execution|sign))
          | (?:up)?on\ (?:its\ |the\ )?(?:execution|signature|signing))""",
    re.IGNORECASE | re.VERBOSE,
)
_ITS_MAKING = re.compile(
    r"(?i)\bdate (?:hereof|of this|first|(?:\w+ ){0,2}(?:above|below))|\b(?:signature|signator|signing|execution)"
    r"|\b(?:entered into|is made|dated|(?:agreement|it) is (?:\w+ )?(?:signed|executed))\b"
)
_RECITES = re.compile(r"(?i)\bwhereas\b|\b(?:was|were) \w+ive\b")
_RUNS_FROM = re.compile(
    r"(?i)\b(?:from(?: and including)?|(?:commenc|beginn?|start)\w*(?: on| as of)?) (?:the )?$"
)
_LEAST, _LIKELY, _MOST = 0.05, 0.5, 6
# The sentences of the cover and the preamble.
_FRONT = 5


@dataclass(frozen=True, slots=True)
class Found:
    value: str | bool | None
    # The place of its sentence.
    at: int
    basis: str | int | None = None


class Days:
    def __init__(self, tagged: Tagged, card: Card, day_first: bool | None) -> None:
        self._tagged, self._card, self.day_first = tagged, card, day_first

    @cached_property
    def made(self) -> Found | None:
        """A contract that gives only the day from which it is effective is taken to be of that date."""
        front = [*self._places_of(self._card.date)[:1], *self._likely("agreement_date", _LIKELY)]
        days = [
            (at, day) for at in front for day in self._own(at) if at < _FRONT or not self._is_signed(at, day)
        ]
        said = (Found(day.iso, at) for at, day in days if self._dates_it(at, day))
        effective = (
            Found(day.iso, at) for at, day in days if _IS_EFFECTIVE.search(self._words(at), 0, day.start)
        )
        return (
            next(said, None) or self._last_signed() or next(effective, None) or self.named("effective date")
        )

    @cached_property
    def start(self) -> Found | None:
        of_the_term = self._likely("expires", _LIKELY)[:2]
        likely = [*of_the_term, *self._likely("effective_date", _LEAST)]
        on_the_card = self._places_of(self._card.effective)
        stated = (
            Found(self._card.effective, at)
            for at in (*likely, *on_the_card)
            if at in on_the_card and (at in likely or _STARTS.search(self._words(at)))
        )
        said = (
            Found(day.iso, at)
            for at in likely
            for day in self._dated.get(at, ())
            if (takes_effect(self._words(at), day) and not _RECITES.search(self._words(at)))
            or (at in of_the_term and _RUNS_FROM.search(preceding(self._words(at), day.start, 40)))
        )
        on_signing = (
            Found(self.made.value, at)
            for at in (*of_the_term, *self._likely("effective_date", _LIKELY / 2))
            if self.made and _ON_SIGNING.search(self._words(at))
        )
        return self.named(_THE_START) or next(stated, None) or next(said, None) or next(on_signing, None)

    def named(self, name: str) -> Found | None:
        """Takes a pattern for a defined day, such as the Expiry Date."""
        before = re.compile(
            rf"""(?i)\b{name}\b["”’'*\s]*(?:of this agreement )?"""
            r"(?:[:|–-]|means|shall (?:mean|be)|will be|is|of)?[\s|]*(?:the )?$"
        )
        after = re.compile(rf"""(?i),? ?\([a-z ,]{{0,30}}["“‘']? ?{name}""")
        for at, days in self._dated.items():
            for day in days:
                words = self._words(at)
                if before.search(preceding(words, day.start, 70)) or after.match(words, day.end):
                    return Found(day.iso, at)
        return None

    def is_an_event(self, name: str) -> bool:
        """Returns whether the contract makes the named day that of some event, and not that of its own making."""
        defining = re.compile(rf"""["“‘']{re.escape(name)}|{re.escape(name)}\W* (?:means|shall mean|is)\b""")
        found = [e.words for e in self._tagged.sentences if name in e.words and defining.search(e.words)]
        return bool(found) and not any(map(_ITS_MAKING.search, found))

    @cached_property
    def _dated(self) -> dict[int, list[WrittenDate]]:
        years = re.compile(r"(?:19|20)\d\d|\d[-/]\d\d")
        found = {
            at: [day for day in dates_in(each.words, self.day_first) if day.has_day]
            for at, each in enumerate(self._tagged.sentences)
            if years.search(each.words)
        }
        return {at: days for at, days in found.items() if days}

    def _own(self, at: int) -> Iterator[WrittenDate]:
        return (day for day in self._dated.get(at, ()) if not is_cited(self._words(at), day))

    def _places_of(self, day: str | None) -> list[int]:
        return [at for at, days in self._dated.items() if any(each.iso == day for each in days)]

    def _dates_it(self, at: int, day: WrittenDate) -> bool:
        """Returns whether it is announced as the contract's date, or stands at its head as a letter's does."""
        words = self._words(at)
        before = words[: day.start]
        if _MADE.search(before[-400:]) and not _OF_ANOTHER.search(before):
            return True
        is_alone = not _IN_PROSE.search(before[-60:]) or "Dear " in words[day.end :]
        return (
            is_alone
            and day.iso == self._card.date
            and not (takes_effect(words, day) or _IN_A_TERM.search(before))
        )

    def _is_signed(self, at: int, day: WrittenDate) -> bool:
        sentences = self._tagged.sentences
        before = f"{sentences[at - 1].words[-20:]} {self._words(at)[: day.start]}"
        is_bare = (
            _A_PLACE.fullmatch(self._words(at), 0, self._dated[at][0].start) and len(self._words(at)) < 80
        )
        is_near = any(_SIGNING.search(each.words) for each in sentences[max(at - 6, 0) : at + 3])
        return is_near and len(self._words(at)) < 400 and bool(_SIGNED_ON.search(before) or is_bare)

    def _last_signed(self) -> Found | None:
        found = (
            Found(day.iso, at) for at in self._dated for day in self._own(at) if self._is_signed(at, day)
        )
        return max(found, key=lambda each: str(each.value), default=None)

    def _likely(self, name: str, least: float) -> list[int]:
        return [at for at, _ in self._tagged.best(name, least, _MOST)]

    def _words(self, at: int) -> str:
        return self._tagged.sentences[at].words
