"""Works out which words each amendment changes, in the agreement and in the amendments before it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.language.spans import Span, squeezed
from processors.text.lineage.changes import Amendment, Change, read_amendment
from processors.text.lineage.instructions import RENAMES, Act
from query_api.families.links import since
from query_api.families.resemblance import Resemblances, Vectors, end_of_term
from query_api.families.wording import Wording, pattern_of
from query_api.standing import EARLIEST, LATEST, Effect, Mark, Provision
from schemas.model.index import ChunkedDocument, Manifest
from schemas.names import Address

Place = tuple[Span, Effect]

_EFFECTS: dict[Act, Effect] = {Act.DELETE: "deleted", Act.REPLACE: "replaced", Act.ADD: "added"}
_FIGURE = re.compile(
    r"[$£€]\s?\d[\d,.]*|\d[\d,.]*\s?%|\b\d+ (?:business |working )?(?:hours|days|weeks|months|years)"
)
# A clause up to this long is one rule, and a change to any of it bears on all of it.
_ONE_RULE = 600
# Words that stand in more sentences than this tell nothing of where a change belongs.
_FEW_PLACES = 4
# Each of a letter's few terms is likely a change to something. Beside instructions, most are simply new.
_FEW_TERMS, _IN_A_LETTER, _ELSEWHERE = 10, 0.33, 0.56
_MOST_COMPARED = 40


@dataclass(frozen=True)
class Text:
    manifest: Manifest
    content: ChunkedDocument


@dataclass(frozen=True)
class Consolidation:
    """Holds only places and days, and none of the documents' words."""

    marks: dict[Address, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    provisions: dict[Address, list[Provision]] = field(default_factory=lambda: defaultdict(list))
    formalities: dict[Address, Sequence[Span]] = field(default_factory=dict)


@dataclass(frozen=True)
class _Made:
    change: Change
    by: Provision
    wording: Wording
    # Where in the agreement it belongs.
    places: Sequence[Place]

    def has(self, words: str) -> bool:
        return bool(pattern_of(words).search(self.wording.text, self.by.start, self.by.end))


def consolidate(
    base: Text | None, vectors: Vectors | None, amendments: Sequence[Text], embed: Callable[[str], Vectors]
) -> Consolidation:
    """Takes the amendments in the order in which they take effect, and the vectors of the base's chunks."""
    placer = _Placer(Wording(base.content), vectors, embed) if base and vectors is not None else None
    result, made = Consolidation(), list[_Made]()
    for text in amendments:
        wording, address = Wording(text.content), text.manifest.revision.address
        amendment, earlier = read_amendment(wording.text), list(made)
        result.formalities[address] = amendment.formalities
        if placer:
            placer.begin(amendment)
        for change in amendment.changes:
            by = _provision(text.manifest, wording, change)
            result.provisions[address].append(by)
            if change.former_words:
                result.marks[address].append(Mark(*change.former_words, "replaced", by))
            if text.manifest.lineage.is_draft:
                continue
            overtaken = _named_by(change, earlier)
            places = (
                placer.places(change, wording)
                if placer and (change.instruction.clauses or not overtaken)
                else []
            )
            places = places or [(span, "edited") for each, _ in overtaken for span, _ in each.places]
            made.append(_Made(change, by, wording, places))
            for each, effect in {
                id(e): (e, effect) for e, effect in (*_at_the_same_place(made[-1], earlier), *overtaken)
            }.values():
                result.marks[each.by.address].append(Mark(each.by.start, each.by.end, effect, by))
            if base:
                result.marks[base.manifest.revision.address] += (
                    Mark(*span, effect, by) for span, effect in places
                )
    for marks in result.marks.values():
        marks.sort(key=lambda mark: mark.by.since)
    return result


def _provision(manifest: Manifest, wording: Wording, change: Change) -> Provision:
    return Provision(
        manifest.revision.address,
        change.start,
        change.end,
        wording.clause_at(change.start),
        wording.ordinals(change.start, change.end),
        change.since or since(manifest) or EARLIEST,
        change.until or manifest.lineage.until or LATEST,
        tuple(clause_key(each) for each in change.instruction.clauses if each),
        change.instruction.act is not Act.STATE,
    )


def _dead_words(change: Change) -> list[str]:
    """Returns all that may be the dead words. Which of them are is told by where they stand."""
    return [
        each
        for each in (*change.quotes, *_FIGURE.findall(change.words) * (not change.quotes))
        if len(each) > 1
    ]


def _named_by(change: Change, earlier: Sequence[_Made]) -> list[tuple[_Made, Effect]]:
    """Returns the earlier changes that this one names, by their own number or by their words."""
    instruction = change.instruction
    if instruction.act is Act.THROUGHOUT:
        return []
    quoted = [each for each in earlier if any(map(each.has, _dead_words(change)))]
    wanted = set(map(clause_key, instruction.earlier_clauses))
    numbered = [
        each for each in earlier if wanted & {key.rpartition(",")[2] for key in clause_keys([each.by.clause])}
    ]
    latest = [each for each in numbered if each.by.address == numbered[-1].by.address]
    found = ([each for each in quoted if each in numbered] or quoted[-1:] or latest) if wanted else []
    return [(each, _EFFECTS.get(instruction.act, "edited")) for each in found]


def _at_the_same_place(later: _Made, earlier: Sequence[_Made]) -> Iterator[tuple[_Made, Effect]]:
    """Yields the earlier changes whose words do not stand as they were after this one."""
    act, dead = later.change.instruction.act, _dead_words(later.change)
    for each in earlier:
        effects = [
            effect for (a, b), effect in later.places if any(a < d and c < b for (c, d), _ in each.places)
        ]
        is_within = bool(set(later.by.targets) & set(clause_keys(each.by.targets)))
        is_around = bool(set(each.by.targets) & set(clause_keys(later.by.targets)))
        has_the_words = any(map(each.has, dead[:1] if act is Act.THROUGHOUT else dead))
        if act is Act.THROUGHOUT and has_the_words:
            yield each, "added"
        elif act in (Act.THROUGHOUT, Act.INSERT) or not (
            effects or is_within or is_around or act is each.change.instruction.act is Act.EXTEND
        ):
            continue
        elif act in (Act.DELETE, Act.REPLACE) and is_within:
            yield each, _EFFECTS[act]
        elif act is Act.ADD:
            if each.change.instruction.act is Act.REPLACE:
                yield each, "added"
        # Two changes to different words of one clause both stand.
        elif has_the_words or not (
            later.change.quotes
            and each.change.quotes
            and each.change.instruction.act in (Act.EDIT, Act.ADD, Act.THROUGHOUT)
        ):
            is_unclear = "unclear" in effects or (
                not has_the_words and any(e == "unclear" for _, e in each.places)
            )
            yield each, "unclear" if is_unclear else "edited"


class _Placer:
    def __init__(self, base: Wording, vectors: Vectors, embed: Callable[[str], Vectors]) -> None:
        self._base, self._vectors, self._embed = base, vectors, embed
        self._resemblances: Resemblances | None = None
        self._compared, self._least = 0, _IN_A_LETTER

    def begin(self, amendment: Amendment) -> None:
        stated = sum(each.instruction.act is Act.STATE for each in amendment.changes)
        is_a_letter = len(amendment.changes) <= min(_FEW_TERMS, 2 * stated + 1)
        self._compared, self._least = 0, _IN_A_LETTER if is_a_letter else _ELSEWHERE

    def places(self, change: Change, wording: Wording) -> list[Place]:
        act, base = change.instruction.act, self._base
        if act is Act.INSERT:
            return []
        if act is Act.THROUGHOUT:
            found = next(filter(None, map(base.sentences_with, change.quotes)), [])
            # A name that stands in every clause is not the first thing to know about any of them.
            first = 1 if RENAMES.search(change.words) else len(found) * (len(found) <= 2 * _FEW_PLACES)
            return [(span, "edited" if at < first else "added") for at, span in enumerate(found)]
        if places := [
            place
            for number in change.instruction.clauses
            for place in self._in_clause(change, wording, number)
        ]:
            return places
        if act is Act.EXTEND and (spans := end_of_term(base)):
            return [(span, "edited") for span in spans]
        if act is not Act.STATE and (part := base.named_part(change.words)):
            return self._within(
                change,
                wording,
                part,
                "replaced"
                if "definition" in change.words
                and act is Act.EDIT
                and "replaced" in change.words
                and len(change.quotes) < 3
                else _EFFECTS.get(act, "edited"),
            )
        return [
            (span, "edited") for span in self._quoted(change) * (act is not Act.STATE)
        ] or self._resembling(change, wording)

    def _in_clause(self, change: Change, wording: Wording, number: str) -> list[Place]:
        if span := self._base.clause(number):
            return self._within(change, wording, span, _EFFECTS.get(change.instruction.act, "edited"))
        # Its items may not have been read as clauses.
        above = re.sub(r"\s?\(\w+\)$|, [\w.]+$", "", number)
        part = replace(change, instruction=replace(change.instruction, act=Act.EDIT))
        return self._in_clause(part, wording, above) if above != number else []

    def _within(self, change: Change, wording: Wording, clause: Span, effect: Effect) -> list[Place]:
        if effect != "edited":
            return [(clause, effect)]
        quoted = [span for words in _dead_words(change) for span in self._base.sentences_with(words, clause)]
        if clause[1] - clause[0] <= _ONE_RULE and not (
            quoted
            and "\n" in self._base.text[slice(*clause)].strip()
            and " | " in self._base.text[slice(*clause)]
        ):
            return [(clause, effect)]
        if quoted:
            return [(span, effect) for span in dict.fromkeys(quoted)]
        return [(clause, "added"), *((span, effect) for span, _ in self._resembling(change, wording, clause))]

    def _quoted(self, change: Change) -> list[Span]:
        found = (self._base.sentences_with(words) for words in _dead_words(change))
        return next((spans for spans in found if 0 < len(spans) <= _FEW_PLACES), [])

    def _resembling(self, change: Change, wording: Wording, within: Span | None = None) -> list[Place]:
        self._compared += 1
        if self._compared > _MOST_COMPARED:
            return []
        self._resemblances = self._resemblances or Resemblances(self._base, self._vectors, self._embed)
        words = squeezed(wording.text[change.start : change.end])
        # "We are happy to bring that down" needs the sentence before it.
        before = wording.text[max(change.start - 200, 0) : change.start].rpartition("\n\n")[2]
        context = squeezed(before) if len(words) < 200 else ""
        found = self._resemblances.of(words, context, 0 if within else self._least, within)
        return [(each.span, "edited" if each.is_sure else "unclear") for each in found]
