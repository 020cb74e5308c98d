"""Works out which words each amendment changes, in the agreement and in the amendments before it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.language.spans import Span
from processors.text.lineage.changes import Change, read_amendment
from processors.text.lineage.instructions import Act
from processors.text.lineage.titles import names_an_amendment
from query_api.families.links import since
from query_api.families.placing import Place, Placer, dead_words, effect_of
from query_api.families.resemblance import Vectors, have_like_figures
from query_api.families.wording import Wording, pattern_of
from query_api.standing import EARLIEST, LATEST, Effect, Mark, Provision
from schemas.model.index import ChunkedDocument, Manifest
from schemas.names import Address

# The number that new words open with.
_OWN_NUMBER = re.compile(r"""[:\n][\s>"“‘']*+(\d+(?:\.\d+)+[A-Z]?) """)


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
    placer = Placer(Wording(base.content), vectors, embed) if base and vectors is not None else None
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
                placer.places(change, wording.text)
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
    numbers = [each for each in change.instruction.clauses if each]
    if change.instruction.act is Act.INSERT:
        numbers += _OWN_NUMBER.findall(wording.text, change.start, change.end)
    # An item's number may be in bold, whose opening marks were blanked.
    bold = 2 * wording.content.text.endswith("**", 0, change.start)
    return Provision(
        manifest.revision.address,
        change.start - bold,
        change.end,
        wording.clause_at(change.start),
        wording.ordinals(change.start, change.end),
        change.since or since(manifest) or EARLIEST,
        change.until or manifest.lineage.until or LATEST,
        tuple(map(clause_key, numbers)),
        change.instructs,
        not change.instruction.is_aimed
        and change.instruction.act not in (Act.INSERT, Act.THROUGHOUT, Act.ADD),
    )


def _named_by(change: Change, earlier: Sequence[_Made]) -> list[tuple[_Made, Effect]]:
    """Returns the earlier changes that this one names, by their own number or by their words."""
    instruction = change.instruction
    if instruction.act is Act.THROUGHOUT:
        return []
    quoted = [each for each in earlier if any(map(each.has, dead_words(change)))]
    wanted = set(map(clause_key, instruction.earlier_clauses))
    numbered = [
        each for each in earlier if wanted & {key.rpartition(",")[2] for key in clause_keys([each.by.clause])}
    ]
    latest = [each for each in numbered if each.by.address == numbered[-1].by.address]
    if not wanted:
        # "In the third row of Change Record No. 1" gives no number that a clause has.
        quoted = quoted if names_an_amendment(change.words) and change.instructs else []
    found = [each for each in quoted if each in numbered] or quoted[-1:] or latest
    return [(each, effect_of(change)) for each in found]


def _at_the_same_place(later: _Made, earlier: Sequence[_Made]) -> Iterator[tuple[_Made, Effect]]:
    """Yields the earlier changes whose words do not stand as they were after this one."""
    act, dead = later.change.instruction.act, dead_words(later.change)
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
            yield each, effect_of(later.change)
        elif act is Act.ADD:
            if each.change.instruction.act is Act.REPLACE:
                yield each, "added"
        # Two changes to different words of one clause both stand.
        elif has_the_words or not (
            later.change.quotes
            and each.change.quotes
            and each.change.instruction.act in (Act.EDIT, Act.ADD, Act.THROUGHOUT)
        ):
            if not (
                has_the_words
                or each.change.instructs
                or have_like_figures(later.change.words, each.change.words)
            ):
                continue
            is_unclear = "unclear" in effects or (
                not has_the_words and any(e == "unclear" for _, e in each.places)
            )
            yield each, "unclear" if is_unclear else "edited"
