"""Finds the changes of earlier amendments that a later change overtakes."""

from collections.abc import Sequence
from dataclasses import dataclass

from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.language.words import words_of
from processors.text.lineage.changes import Change
from processors.text.lineage.instructions import Act
from processors.text.lineage.titles import names_an_amendment
from query_api.families.amending.placing import Place, dead_words, effect_of
from query_api.families.amending.resemblance import have_like_figures
from query_api.families.amending.wording import pattern_of
from query_api.standing import Effect, Provision

_OF_SOME_WORDS = (Act.EDIT, Act.ADD, Act.THROUGHOUT)


@dataclass(frozen=True)
class PlacedChange:
    change: Change
    by: Provision
    # Its amendment's text, and where in the agreement it belongs.
    text: str
    places: Sequence[Place]

    @property
    def act(self) -> Act:
        return self.change.instruction.act

    @property
    def words(self) -> list[str]:
        return words_of(self.text[self.by.start : self.by.end])

    def has(self, words: str) -> bool:
        return bool(pattern_of(words).search(self.text, self.by.start, self.by.end))


def overtaken_by(later: PlacedChange, earlier: Sequence[PlacedChange]) -> dict[Provision, Effect]:
    # A second copy of an amendment makes each change again.
    earlier = [e for e in earlier if e.by.since != later.by.since or e.words != later.words]
    found = {each.by: effect for each in earlier if (effect := _effect_on(each, later))}
    return found | {each.by: effect_of(later.change) for each in named_by(later.change, earlier)}


def named_by(change: Change, earlier: Sequence[PlacedChange]) -> list[PlacedChange]:
    """Returns the earlier changes that this one names, by their own number or by their words."""
    wanted = set(map(clause_key, change.instruction.earlier_clauses))
    # "In the third row of Change Record No. 1" gives no number that a clause has.
    if change.instruction.act is Act.THROUGHOUT or not (
        wanted or (change.instructs and names_an_amendment(change.words))
    ):
        return []
    quoted = [each for each in earlier if any(map(each.has, dead_words(change)))]
    numbered = [
        each for each in earlier if wanted & {key.rpartition(",")[2] for key in clause_keys([each.by.clause])}
    ]
    latest = [each for each in numbered if each.by.address == numbered[-1].by.address]
    return [each for each in quoted if each in numbered] or quoted[-1:] or latest


def _effect_on(earlier: PlacedChange, later: PlacedChange) -> Effect | None:
    """Returns None if the earlier change's words stand as they were."""
    dead = dead_words(later.change)
    if later.act is Act.THROUGHOUT:
        return "added" if any(map(earlier.has, dead[:1])) else None
    effects = [
        effect for (a, b), effect in later.places if any(a < d and c < b for (c, d), _ in earlier.places)
    ]
    # Without the agreement, only their numbers tell that two changes are to one clause.
    is_within = bool(set(later.by.targets) & set(clause_keys(earlier.by.targets)))
    is_around = bool(set(earlier.by.targets) & set(clause_keys(later.by.targets)))
    if later.act is Act.INSERT or not (
        effects or is_within or is_around or later.act is earlier.act is Act.EXTEND
    ):
        return None
    if later.act in (Act.DELETE, Act.REPLACE, Act.RESTORE) and is_within:
        return effect_of(later.change)
    if later.act is Act.ADD:
        return "added" if earlier.act is Act.REPLACE else None
    if not any(map(earlier.has, dead)):
        # Two changes to different words of one clause both stand.
        if later.change.quotes and earlier.change.quotes and earlier.act in _OF_SOME_WORDS:
            return None
        if not (earlier.change.instructs or have_like_figures(later.change.words, earlier.change.words)):
            return None
        effects += (effect for _, effect in earlier.places)
    return "unclear" if "unclear" in effects else "edited"
