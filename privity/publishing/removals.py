"""Decides which documents a sync deletes, and holds back when it looks as though their share has failed."""

import time
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from privity.publishing.catalog import Listings, Trace, entry_at, fresh_listings
from privity.publishing.files import FoundFiles, Parts, Root, is_working_file
from privity.publishing.memory import Memory
from privity.publishing.storage import printable

# For this long after a working file has changed, a name that is missing beside it may be in the middle of a save.
_SAVE_SECONDS = 60
# Up to this many may be all that a small folder had.
_FEW = 2
# A folder is almost empty when it has lost at least this many documents, and more than this share of them.
_MASS_REMOVALS = ((5, 0.75), (10, 0.5))

Folder = tuple[Root, Parts]


@dataclass
class Removals:
    due: list[Trace] = field(default_factory=list)
    # They may be in the middle of a save.
    waiting: list[Trace] = field(default_factory=list)
    # By the reason for which they stay.
    refused: dict[str, list[Trace]] = field(default_factory=dict)


def plan_removals(
    traces: Collection[Trace], renamed: Collection[str], found: FoundFiles, memory: Memory, confirmed: int
) -> Removals:
    """Takes the documents from under the roots, and looks once more for those whose files were gone."""
    listings, plan = fresh_listings(), Removals()
    gone = [
        each
        for each in traces
        if each.is_live and each.is_gone and each.document not in renamed
        if entry_at(listings, each.root, each.parts) is None
    ]
    had = _counted((each.root, each.parts) for each in traces if each.is_live)
    left = _counted((file.root, file.parts) for file in found.files)
    doubts = {
        folder: doubt
        for folder, lost in _counted((each.root, each.parts) for each in gone).items()
        if (doubt := _doubt(folder, lost, had[folder], left[folder], found, memory))
    }
    for each in gone:
        if doubt := next(
            (doubts[folder] for folder in _above(each.root, each.parts) if folder in doubts), None
        ):
            plan.refused.setdefault(doubt, []).append(each)
        else:
            (plan.waiting if _is_being_saved(listings, each) else plan.due).append(each)
    if sum(map(len, plan.refused.values())) <= confirmed:
        plan.due += (each for some in plan.refused.values() for each in some)
        plan.refused = {}
    return plan


def refusal(doubt: str, kept: Sequence[Trace], in_all: int) -> str:
    return (
        f"{doubt} Its {len(kept):,} missing {'document stays' if len(kept) == 1 else 'documents stay'} published. "
        f"If the files were removed on purpose, run this once with --confirm-deletes {in_all}."
    )


def _doubt(folder: Folder, lost: int, had: int, left: int, found: FoundFiles, memory: Memory) -> str | None:
    root, parts = folder
    path = root.path(parts)
    name, before, now = printable(path), memory.stamp_of(path), found.folders.get(path)
    if now is None:
        # Removing a folder is what people do on purpose, but an automounter also does it.
        above = memory.stamp_of(root.path(parts[:-1]))
        was_mounted = before and above and _device(before) != _device(above)
        return f"{name} was a share of its own, and is gone." if was_mounted else None
    if (
        not left
        and before
        and before != now
        and (not parts or lost > _FEW or _device(before) != _device(now))
    ):
        return f"{name} is empty, and is not the folder that it was, so its share may be unmounted."
    if not left and not parts and lost > _FEW:
        return f"{name} is empty, so its share may be unmounted."
    if any(lost >= least and lost > share * had for least, share in _MASS_REMOVALS):
        return f"{name} has lost {lost:,} of its {had:,} files at once, so its share may have failed."
    return None


def _is_being_saved(listings: Listings, trace: Trace) -> bool:
    beside = listings(trace.root, trace.parts[:-1]) or {}
    return any(
        is_working_file(name) and abs(time.time() - entry.changed) < _SAVE_SECONDS
        for name, entry in beside.items()
    )


def _device(stamp: str) -> str:
    return stamp.partition(":")[0]


def _above(root: Root, parts: Parts) -> Iterator[Folder]:
    return ((root, parts[:depth]) for depth in range(len(parts)))


def _counted(files: Iterable[tuple[Root, Parts]]) -> Counter[Folder]:
    return Counter(folder for root, parts in files for folder in _above(root, parts))
