"""Works out which words each amendment changes, in the agreement and in the amendments before it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from processors.text.language.clause_keys import clause_key
from processors.text.language.spans import Span
from processors.text.lineage.changes import Change, read_amendment
from processors.text.lineage.instructions import RENAMES, Act
from query_api.families.amending.overtaking import PlacedChange, named_by, overtaken_by
from query_api.families.amending.placing import Placer
from query_api.families.amending.wording import Wording
from query_api.families.order import eve
from query_api.standing import EARLIEST, LATEST, Mark, Provision
from schemas.model.index import ChunkedDocument, Manifest
from schemas.names import Address

# The number that new words open with.
_OWN_NUMBER = re.compile(r"""[:\n][\s>"“‘']*+(\d+(?:\.\d+)+[A-Z]?) """)
_CHANGES_NO_MORE = (Act.INSERT, Act.THROUGHOUT, Act.ADD)


@dataclass(frozen=True)
class AmendingText:
    manifest: Manifest
    content: ChunkedDocument
    # It is `EARLIEST` for a draft or a withdrawn one, which never applied.
    last_day: str = LATEST


@dataclass(frozen=True)
class Consolidation:
    """Holds only places and days, and none of the documents' words."""

    marks: dict[Address, list[Mark]] = field(default_factory=lambda: defaultdict(list))
    provisions: dict[Address, list[Provision]] = field(default_factory=lambda: defaultdict(list))
    formalities: dict[Address, Sequence[Span]] = field(default_factory=dict)


def consolidate(base: Placer | None, amendments: Sequence[AmendingText]) -> Consolidation:
    """Takes the amendments in the order in which they take effect."""
    result, placed = Consolidation(), list[PlacedChange]()
    undone = dict[Provision, Provision]()
    for text in amendments:
        wording, address = Wording(text.content), text.manifest.revision.address
        amendment, earlier = read_amendment(wording.text), list(placed)
        result.formalities[address] = amendment.formalities
        if base:
            base.begin(amendment)
        for change in amendment.changes:
            by = _provision(text, wording, change)
            result.provisions[address].append(by)
            if change.former_words:
                result.marks[address].append(Mark(*change.former_words, "replaced", by))
            if text.last_day != EARLIEST:
                placed.append(_place(change, by, wording.text, base, earlier))
                for each, effect in overtaken_by(placed[-1], earlier).items():
                    result.marks[each.address].append(Mark(each.start, each.end, effect, by))
                    if change.instruction.act is Act.RESTORE:
                        undone[each] = replace(each, until=min(each.until, eve(by.since)))
    if base:
        result.marks[base.address] = [
            Mark(*span, effect, undone.get(each.by, each.by))
            for each in placed
            for span, effect in each.places
            if each.act is not Act.RESTORE
        ]
    for marks in result.marks.values():
        marks.sort(key=lambda mark: mark.by.since)
    return result


def _place(
    change: Change, by: Provision, text: str, base: Placer | None, earlier: Sequence[PlacedChange]
) -> PlacedChange:
    """A change to an earlier amendment belongs where that one's words went."""
    named = named_by(change, earlier)
    own = base.places(change, text) if base and (change.instruction.clauses or not named) else []
    return PlacedChange(
        change, by, text, own or [(span, "edited") for each in named for span, _ in each.places]
    )


def _provision(text: AmendingText, wording: Wording, change: Change) -> Provision:
    manifest, instruction = text.manifest, change.instruction
    numbers = [each for each in instruction.clauses if each]
    if instruction.act is Act.INSERT:
        numbers += _OWN_NUMBER.findall(wording.text, change.start, change.end)
    # An item's number may be in bold, whose opening marks were blanked.
    bold = 2 * wording.content.text.endswith("**", 0, change.start)
    return Provision(
        manifest.revision.address,
        change.start - bold,
        change.end,
        wording.clause_at(change.start),
        wording.ordinals(change.start, change.end),
        since=change.since or manifest.since or EARLIEST,
        until=min(change.until or LATEST, text.last_day),
        targets=tuple(map(clause_key, numbers)),
        instructs=change.instructs,
        is_vague=not instruction.is_aimed and instruction.act not in _CHANGES_NO_MORE,
        renames=instruction.act is Act.THROUGHOUT
        and bool(RENAMES.search(change.words))
        and "eference" not in change.words,
    )
