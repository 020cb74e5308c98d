"""Makes the keys by which documents that may be related find each other in the index.

One document can be linked to another only if it refers to a key that the other is known by.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations

from schemas.model.index import Manifest
from schemas.model.lineage import Lineage
from schemas.names import hash63

_MOST_NAMES, _MOST_ALIKE = 5, 100


def known_as(manifest: Manifest) -> set[str]:
    lineage = manifest.lineage
    keys = [f"id {manifest.revision.document}", *_shared(lineage), *_dated(lineage, lineage.dates)]
    keys += (f"{day} {' '.join(lineage.subject)}" for day in lineage.dates)
    return _hashed(manifest, keys)


def refers_to(manifest: Manifest) -> set[str]:
    lineage, keys = manifest.lineage, [f"id {each.document}" for each in manifest.metadata.relations or ()]
    if (
        lineage.role != "original"
        or lineage.is_draft
        or lineage.is_undated
        or lineage.restates
        or lineage.mentions
    ):
        keys += [*_shared(lineage), *_dated(lineage, filter(None, (each.date for each in lineage.mentions)))]
        for each in lineage.mentions:
            keys += (f"{each.date} {' '.join(each.subject)}", f"title {' '.join(each.subject)}")
    return _hashed(manifest, keys)


def referred_to(known: Sequence[Collection[str]], cited: Sequence[Collection[str]]) -> list[list[int]]:
    """Takes the keys that each document is known by and refers to, and returns the places of those that it may mean.

    A key that very many have, such as a day on which a firm signed hundreds of contracts, counts only with others.
    """
    by_key = {key: set[int]() for keys in cited for key in keys}
    for at, keys in enumerate(known if by_key else ()):
        for key in by_key.keys() & keys:
            by_key[key].add(at)

    @cache
    def having_all(keys: frozenset[str]) -> set[int]:
        shared = set.intersection(*(by_key[key] for key in keys)) if keys else set()
        return shared if len(shared) <= _MOST_ALIKE else set()

    def meant(at: int, keys: Collection[str]) -> list[int]:
        common = frozenset(key for key in keys if len(by_key[key]) > _MOST_ALIKE)
        return sorted(having_all(common).union(*(by_key[key] for key in keys if key not in common)) - {at})

    return [meant(at, keys) if keys else [] for at, keys in enumerate(cited)]


def _shared(lineage: Lineage) -> Iterator[str]:
    """A firm is a party to all of its contracts, so one name alone is no key."""
    subject = " ".join(lineage.subject)
    yield from (f"parties {a} {b}" for a, b in combinations(sorted(lineage.names[:_MOST_NAMES]), 2))
    yield from (f"code {each}" for each in lineage.codes)
    if subject and len(lineage.names) < 2:
        yield from (f"title {subject}", *(f"title {subject} of {name}" for name in lineage.names))
    if lineage.role == "edition" and lineage.number and len(lineage.subject) > 2:
        # A title may gain or lose a word from one edition to the next.
        yield from (
            f"title {' '.join(rest)}" for rest in combinations(lineage.subject, len(lineage.subject) - 1)
        )


def _dated(lineage: Lineage, days: Iterable[str]) -> list[str]:
    return [f"{day} with {name}" for day in days for name in lineage.names[:_MOST_NAMES]]


def _hashed(manifest: Manifest, keys: Iterable[str]) -> set[str]:
    return {f"{hash63(manifest.revision.tenant, key):x}" for key in keys}
