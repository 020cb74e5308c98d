"""Decides which document amends, supersedes or is a draft of which. The order in which they are given is no matter."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import Literal, TypeVar

from cachetools import LRUCache, cached

from processors.text.lineage.keys import known_as, referred_to, refers_to
from query_api.families.linking.bases import (
    amendments_changed,
    amendments_revoked,
    cite_one_base,
    likely_bases,
    with_later_names,
)
from query_api.families.linking.drafts import final_of
from query_api.families.linking.editions import replaced_documents
from query_api.families.order import in_order
from schemas.events.documents import INVERSE_RELATIONS
from schemas.model.index import Manifest
from schemas.names import Address

T = TypeVar("T")
# The last is never shown. It joins a draft amendment to its base, and two amendments whose base is missing.
LinkKind = Literal["amends", "supersedes", "draft_of", "akin"]


@dataclass(frozen=True, order=True, slots=True)
class Link:
    source: Address
    kind: LinkKind
    target: Address


def find_links(manifests: Iterable[Manifest]) -> list[Link]:
    return sorted(link for group in sharing_keys(manifests) for link in links_among(group))


def sharing_keys(manifests: Iterable[Manifest]) -> list[list[Manifest]]:
    """Returns the groups within which there may be links, each in order. A document that stands alone is in none."""
    ordered = sorted(manifests, key=in_order)
    groups = joined((at, other) for at, others in enumerate(_near(ordered)) for other in others)
    return [[ordered[at] for at in sorted(group)] for at, group in groups.items() if at == min(group)]


def joined(pairs: Iterable[tuple[T, T]]) -> dict[T, set[T]]:
    """Returns, for each that is in a pair, all that a chain of pairs leads to."""
    groups = dict[T, set[T]]()
    for one, other in pairs:
        if other not in (group := groups.setdefault(one, {one})):
            group |= groups.get(other, {other})
            groups |= dict.fromkeys(group, group)
    return groups


def _all_that_links_rest_on(group: Sequence[Manifest]) -> Hashable:
    """The hash keeps a purged document's words out of memory."""
    return tuple(
        (each.revision, hash((each.lineage, each.metadata.relations, each.date, each.sketch)))
        for each in group
    )


@cached(LRUCache(20_000), _all_that_links_rest_on, Lock())
def links_among(group: Sequence[Manifest]) -> frozenset[Link]:
    return _Linker(group).links()


class _Linker:
    def __init__(self, group: Sequence[Manifest]) -> None:
        self._all = {each.revision.address: each for each in group}
        self._near = {
            each.revision.address: [group[at] for at in near]
            for each, near in zip(group, _near(group), strict=True)
        }
        self._drafts = {address for address, each in self._all.items() if each.lineage.is_draft}
        self._stated = frozenset(self._as_stated())
        self._found = sorted(self._stated)

    def links(self) -> frozenset[Link]:
        self._read("draft_of", final_of)
        self._drafts |= {each.source for each in self._found if each.kind == "draft_of"}
        self._read("supersedes", replaced_documents)
        pairs = [
            (self._all[each.target], self._all[each.source])
            for each in self._found
            if each.kind == "supersedes"
        ]
        replacements = sorted(pairs, key=lambda pair: in_order(pair[1]))
        self._read("amends", lambda each, near: likely_bases(each, near, replacements))
        linked = {each.source for each in self._found}
        self._read(
            "amends",
            lambda each, near: (
                []
                if each.revision.address in linked
                else likely_bases(each, self._renamed(near), replacements)
            ),
        )
        bases = self._bases()
        self._read("akin", lambda each, near: self._siblings(each, near, bases)[-1:])
        self._read(
            "supersedes", lambda each, near: amendments_revoked(each, self._siblings(each, near, bases))
        )
        self._read("amends", lambda each, near: amendments_changed(each, self._siblings(each, near, bases)))
        # What a publisher says of two documents is all that is said of them.
        settled = {frozenset((each.source, each.target)) for each in self._stated}
        return self._stated | {each for each in self._found if {each.source, each.target} not in settled}

    def _as_stated(self) -> Iterator[Link]:
        for address, manifest in self._all.items():
            for stated in manifest.metadata.relations or ():
                if (other := (address[0], stated.document)) in self._all and other != address:
                    if stated.relation in ("amends", "supersedes", "draft_of"):
                        yield Link(address, stated.relation, other)
                    else:
                        yield Link(other, INVERSE_RELATIONS[stated.relation], address)

    def _read(self, kind: LinkKind, targets: Callable[[Manifest, list[Manifest]], list[Manifest]]) -> None:
        """Adds the links of one kind. Nothing is linked to a draft, and a draft amends and supersedes nothing."""
        found = list[Link]()
        for source, manifest in self._all.items():
            if not _states_its_own(manifest):
                near = [each for each in self._near[source] if each.revision.address not in self._drafts]
                shown: LinkKind = "akin" if kind != "draft_of" and source in self._drafts else kind
                found += (Link(source, shown, each.revision.address) for each in targets(manifest, near))
        self._found += found

    def _bases(self) -> dict[Address, set[Address]]:
        bases = defaultdict[Address, set[Address]](set)
        for each in self._found:
            if each.kind == "amends":
                bases[each.source].add(each.target)
        return dict(bases)

    def _renamed(self, near: Sequence[Manifest]) -> list[Manifest]:
        """Adds the bases of the amendments among them, since a party's new name may be known only from one of those."""
        bases, later = self._bases(), defaultdict[Address, list[Manifest]](list)
        for each in near:
            for base in sorted(bases.get(each.revision.address, ())):
                later[base].append(each)
        renamed = [with_later_names(self._all[base], amendments) for base, amendments in later.items()]
        return renamed + [each for each in near if each.revision.address not in later]

    def _siblings(
        self, later: Manifest, near: Sequence[Manifest], bases: dict[Address, set[Address]]
    ) -> list[Manifest]:
        """Returns the earlier amendments to the same base, even if that is missing."""
        own = bases.get(later.revision.address)
        return [
            each
            for each in near
            if later.lineage.role == each.lineage.role == "amendment" and in_order(each) < in_order(later)
            if own == bases.get(each.revision.address) and (own or cite_one_base(later, each))
        ]


def _states_its_own(manifest: Manifest) -> bool:
    """To say only that it has a draft, or was amended, is to say nothing of what it amends itself."""
    stated = manifest.metadata.relations
    return stated is not None and not (stated and all(each.relation in INVERSE_RELATIONS for each in stated))


def _near(ordered: Sequence[Manifest]) -> list[list[int]]:
    return referred_to(list(map(known_as, ordered)), list(map(refers_to, ordered)))
