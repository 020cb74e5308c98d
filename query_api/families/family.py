"""Holds documents that are linked, and says how each of them stands as a whole."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from query_api.families.asking.choice import Choice, Member, choose
from query_api.families.asking.versions import AskedVersion
from query_api.families.linking.links import Link, LinkKind
from query_api.families.order import eve, in_order
from query_api.standing import EARLIEST, LATEST, Provision, Standing
from schemas.events.documents import INVERSE_RELATIONS, Relation
from schemas.model.citations import Validity
from schemas.model.index import Manifest
from schemas.names import Address

_BACKWARD = {forward: backward for backward, forward in INVERSE_RELATIONS.items()}


class Family:
    """A document that has no links is a family of one."""

    def __init__(
        self, manifests: Iterable[Manifest], links: Iterable[Link], as_of: str, asked: AskedVersion
    ) -> None:
        # In the order in which they take effect.
        self.members: Mapping[Address, Manifest] = {
            e.revision.address: e for e in sorted(manifests, key=in_order)
        }
        self._links, self._as_of, self._asked = sorted(links), as_of, asked
        self._targets = defaultdict[tuple[Address, LinkKind], list[Address]](list)
        self._sources = defaultdict[tuple[Address, LinkKind], list[Address]](list)
        for each in self._links:
            self._targets[each.source, each.kind].append(each.target)
            self._sources[each.target, each.kind].append(each.source)

    def is_amendment(self, address: Address) -> bool:
        amended = set(self._targets[address, "amends"]) - set(self._sources[address, "amends"])
        return address in self.members and (
            self.members[address].lineage.role == "amendment" or bool(amended)
        )

    def last_day(self, address: Address) -> str:
        """Returns the last day on which an amendment's changes apply. A draft's never do."""
        whole = self._whole(address)
        revoked = [e.since for e in whole.successors if e.address in self._sources[address, "supersedes"]]
        return EARLIEST if whole.is_draft else min([whole.until, *map(eve, revoked)])

    def amendments_of(self, address: Address) -> list[Address]:
        return [each for each in self.members if each in self._sources[address, "amends"]]

    def bases_of(self, address: Address) -> list[Address]:
        """Returns the agreements that it amends, itself or through another amendment."""
        reached, left = {address}, [address]
        while left:
            new = set(self._targets[left.pop(), "amends"]) - reached
            reached, left = reached | new, [*left, *new]
        return [
            each
            for each in self.members
            if each in reached and each != address and not self.is_amendment(each)
        ]

    def relations(self, address: Address) -> Iterator[tuple[Relation, Manifest]]:
        place = {each: at for at, each in enumerate(self.members)}
        for link in sorted(self._links, key=lambda each: (place[each.source], place[each.target])):
            if link.kind != "akin" and address in (link.source, link.target):
                kind, other = (
                    (link.kind, link.target)
                    if link.source == address
                    else (_BACKWARD[link.kind], link.source)
                )
                yield Relation(relation=kind, document=other[1]), self.members[other]

    def principal(self, address: Address) -> Address:
        """Returns the member that a name for this one means: the original that applies, unless another is asked for."""
        originals = [each for each in reversed(list(self.members)) if not self.is_amendment(each)] or list(
            self.members
        )
        wanted = [each for each in originals if self.standing(each).is_wanted(0, 0)]
        own = [
            each
            for each in (address, *self.bases_of(address))
            if each in wanted and not self.is_amendment(each)
        ]
        return (own or wanted or [address])[0]

    def validity(self, address: Address) -> Validity:
        """Returns that of the document as a whole, whose clauses may still have been changed."""
        return self._whole(address).validity(0, 0)

    @cached_property
    def choice(self) -> Choice:
        if not self._asked.kind:
            return Choice(self._asked.period)
        members = [
            Member(each, self._whole(address), self.is_amendment(address))
            for address, each in self.members.items()
        ]
        return choose(self._asked, members, self._as_of)

    def standing(self, address: Address) -> Standing:
        """Returns its standing for this question, without what amendments do to its words."""
        is_asked_for = address in self.choice.members
        return replace(
            self._whole(address),
            asked_period=self.choice.period,
            is_asked_for=is_asked_for,
            is_passed_over=self.choice.is_exclusive and not is_asked_for,
        )

    def _whole(self, address: Address) -> Standing:
        manifest, successors = self.members[address], self._successors(address)
        return Standing(
            self._as_of,
            is_draft=self._is_draft(address),
            since=manifest.since or EARLIEST,
            until=EARLIEST
            if manifest.lineage.is_withdrawn and not successors
            else manifest.lineage.until or LATEST,
            successors=successors,
            family=self.members,
        )

    def _successors(self, address: Address) -> list[Provision]:
        """An amendment goes with the agreement that it was to, if it came before that was replaced."""
        made = self.members[address].since or EARLIEST
        own = self._sources[address, "supersedes"]
        with_its_base = (
            each for base in self._targets[address, "amends"] for each in self._sources[base, "supersedes"]
        )
        later = {
            each: self.members[each].since or EARLIEST for each in (*own, *with_its_base) if each != address
        }
        return [
            Provision(each, 0, 0, None, range(0), day)
            for each, day in later.items()
            if not self._is_draft(each) and (each in own or day >= made or day == EARLIEST)
        ]

    def _is_draft(self, address: Address) -> bool:
        manifest = self.members[address]
        is_stated = any(
            each.relation == "draft_of" and each.document != address[1]
            for each in manifest.metadata.relations or ()
        )
        return manifest.lineage.is_draft or is_stated or bool(self._targets[address, "draft_of"])
