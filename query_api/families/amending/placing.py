"""Finds where in an agreement a change belongs: by a number, a name or the dead words, and else by resemblance."""

import re
from collections.abc import Callable

from processors.text.cards.dates import is_cited
from processors.text.language.dates import dates_in
from processors.text.language.spans import Span, squeezed
from processors.text.lineage.changes import Amendment, Change
from processors.text.lineage.instructions import RENAMES, Act
from processors.text.lineage.sentences import has_a_figure
from query_api.families.amending.resemblance import Resemblances, Vectors, end_of_term
from query_api.families.amending.wording import Wording
from query_api.standing import Effect
from schemas.names import Address

Place = tuple[Span, Effect]

_EFFECTS: dict[Act, Effect] = {
    Act.DELETE: "deleted",
    Act.REPLACE: "replaced",
    Act.ADD: "added",
    Act.RESTORE: "deleted",
}
_FIGURE = re.compile(
    r"[$£€]\s?\d[\d,.]*|\d[\d,.]*\s?%|\b\d+ (?:business |working )?(?:hours|days|weeks|months|years)"
)
_WHOLE_DEFINITION = re.compile(
    r"""(?i)^\W*(?:\w{1,3}\W+)?the definition of .*\b(?:replaced|substituted)\b.*\bmeans\b"""
)
_REFERS_BACK = re.compile(r"(?i)\b(?:that|it|this|those|them|these)\b")
_NEXT_CHANGE = re.compile(r"(?<=[\w%\"”])[,;] (?:and )?(?=[a-z]+ [a-z\"“])")
# A clause up to this long is one rule, and a change to any of it bears on all of it. Up to the second, it is worth
# quoting the change beside any of its words.
_ONE_RULE, _ONE_SUBJECT = 600, 2500
# Words that stand in more sentences than this tell nothing of where a change belongs.
_FEW_PLACES = 4
# Each of a letter's few terms is likely a change to something. Beside instructions, most are simply new.
_FEW_TERMS, _IN_A_LETTER, _ELSEWHERE = 12, 0.33, 0.56
_FOR_A_PART = 0.05
_MOST_COMPARED, _CONTEXT = 40, 200


def effect_of(change: Change) -> Effect:
    return _EFFECTS.get(change.instruction.act, "edited")


def dead_words(change: Change) -> list[str]:
    """Returns all that may be the dead words. Which of them are is told by where they stand."""
    return [each for each in change.quotes or _FIGURE.findall(change.words) if len(each) > 1]


class Placer:
    def __init__(
        self, address: Address, base: Wording, vectors: Vectors, embed: Callable[[str], Vectors]
    ) -> None:
        """Takes the agreement, and the vectors of its chunks."""
        self.address = address
        self._base, self._resemblances = base, Resemblances(base, vectors, embed)
        self._compared, self._least = 0, _IN_A_LETTER

    def begin(self, amendment: Amendment) -> None:
        stated = sum(not each.instructs for each in amendment.changes)
        is_a_letter = len(amendment.changes) <= min(_FEW_TERMS, 2 * stated + 1)
        self._compared, self._least = 0, _IN_A_LETTER if is_a_letter else _ELSEWHERE

    def places(self, change: Change, text: str) -> list[Place]:
        """Takes the change, and the text of its amendment."""
        act = change.instruction.act
        if act is Act.INSERT:
            return []
        if act is Act.THROUGHOUT:
            return self._throughout(change)
        clauses = change.instruction.clauses
        if places := [
            place for each in clauses for place in self._in_clause(change, text, each, effect_of(change))
        ]:
            return places
        if act is Act.EXTEND and (spans := end_of_term(self._base)):
            return [(span, "edited") for span in spans] + self._further(change)
        parts = self._base.named_parts(change.words, change.quotes)
        # What one sentence does to several parts need not be the same for each.
        effect = effect_of(change) if len(parts) == 1 else "edited"
        named = [place for part in parts for place in self._within(change, text, part, effect)]
        return named or self._quoted(change) or self._unnamed(change, text)

    def _throughout(self, change: Change) -> list[Place]:
        found = next(filter(None, map(self._base.sentences_with, change.quotes)), [])
        # A name that stands in every clause is not the first thing to know about any of them.
        first = 1 if RENAMES.search(change.words) else len(found) * (len(found) <= 2 * _FEW_PLACES)
        return [(span, "edited" if at < first else "added") for at, span in enumerate(found)]

    def _in_clause(self, change: Change, text: str, number: str, effect: Effect) -> list[Place]:
        if span := self._base.clause(number):
            return self._within(change, text, span, effect)
        # Its items may not have been read as clauses.
        above = re.sub(r"\s?\(\w+\)$|, [\w.]+$", "", number)
        return self._in_clause(change, text, above, "edited") if above != number else []

    def _within(self, change: Change, text: str, clause: Span, effect: Effect) -> list[Place]:
        # One clause may hold all the definitions.
        if defined := [
            each for each in self._base.definitions_named(change.words) if clause[0] <= each[0] < clause[1]
        ]:
            is_whole = len(defined) == 1 and _WHOLE_DEFINITION.search(change.words)
            return [(span, "replaced" if is_whole else effect) for span in defined]
        if effect != "edited":
            return [(clause, effect)]
        quoted = [span for words in dead_words(change) for span in self._base.sentences_with(words, clause)]
        is_a_table = " | " in self._base.text[slice(*clause)]
        if clause[1] - clause[0] <= _ONE_RULE and not (quoted and is_a_table):
            return [(clause, effect)]
        if quoted:
            around: list[Place] = (
                [] if is_a_table or clause[1] - clause[0] > _ONE_SUBJECT else [(clause, "added")]
            )
            return [*around, *((span, effect) for span in dict.fromkeys(quoted))]
        words = squeezed(text[change.start : change.end])
        return [(clause, "added"), *((span, effect) for span, _ in self._resembling(words, "", 0, clause))]

    def _quoted(self, change: Change) -> list[Place]:
        found = map(self._base.sentences_with, dead_words(change) if change.instructs else change.quotes)
        spans = next((each for each in found if 0 < len(each) <= _FEW_PLACES), [])
        return [(span, "edited" if change.instructs else "unclear") for span in spans]

    def _unnamed(self, change: Change, text: str) -> list[Place]:
        words = squeezed(text[change.start : change.end])
        # "We are happy to bring that down" needs the sentence before it.
        before = text[max(change.start - _CONTEXT, 0) : change.start].rpartition("\n\n")[2]
        # One that only cites the agreement would lead to its dates.
        before = (
            ""
            if any(is_cited(before, each) for each in dates_in(before)) and not _REFERS_BACK.search(words)
            else before
        )
        least = _IN_A_LETTER if change.instructs else self._least
        places = self._resembling(words, squeezed(before) * (len(words) < _CONTEXT), least)
        if change.instruction.act is Act.REPLACE:
            # A new table takes the place of the whole old one.
            places = [(self._base.table_around(span), effect) for span, effect in places]
        return list(dict.fromkeys(places + self._further(change)))

    def _further(self, change: Change) -> list[Place]:
        """Places each part of a sentence that makes several changes."""
        parts = [each for each in _NEXT_CHANGE.split(change.words) if each.count(" ") > 3]
        is_several = (
            len(parts) > 1
            and change.end - change.start < len(change.words) + _CONTEXT
            and has_a_figure(change.words)
        )
        return [
            place
            for each in parts * is_several
            for place in self._resembling(each, "", self._least + _FOR_A_PART)
        ]

    def _resembling(self, words: str, context: str, least: float, within: Span | None = None) -> list[Place]:
        self._compared += 1
        found = (
            self._resemblances.of(words, context, least, within) if self._compared <= _MOST_COMPARED else []
        )
        return [(each.span, "edited" if each.is_sure else "unclear") for each in found]
