"""Puts entries together into agreements. Only those that have relatives are linked and read in full."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from infra import background
from processors.text.lineage.keys import referred_to
from query_api.candidates import PermittedEntry
from query_api.families.families import Families
from query_api.families.linking.links import joined
from query_api.permitted_index import PermittedIndex
from query_api.register.agreement import Agreement, stored_for
from schemas.model.terms import CHANGES
from schemas.names import Address

_ROUNDS = 10


class Gathered:
    """Holds some documents with all their readable relatives."""

    def __init__(self, index: PermittedIndex, as_of: str, names: Collection[str]) -> None:
        self._index, self._as_of, self.stored = index, as_of, stored_for(names)
        self._families = Families(index, as_of)
        self.entries = dict[Address, PermittedEntry]()
        # For each document that shares a key with others, all of them and itself.
        self.groups = dict[Address, set[Address]]()
        self._linked = set[Address]()

    async def add(self, entries: Sequence[PermittedEntry]) -> None:
        for _ in range(_ROUNDS):
            self.entries |= {each.entry.address: each for each in entries}
            known_as = {key for each in entries for key in each.entry.known_as}
            refers_to = {key for each in entries for key in each.entry.refers_to}
            known = (each.entry.key for each in self.entries.values())
            if not (entries := await self._index.entries.relatives(known_as, refers_to, known)):
                break
        else:
            self._index.degraded.add("amendments")
        self.groups = _sharing_keys(self.entries)

    async def link(self, addresses: Iterable[Address]) -> None:
        """Must come before the other methods are asked about these documents."""
        wanted = {
            member
            for each in addresses
            if each in self.groups or self.entries[each].entry.is_plain_since is None
            for member in self.groups.get(each, [each])
        }
        if not wanted:
            return
        documents = await self._index.documents(wanted)
        await background.run(lambda: self._families.know(documents.values()))
        self._linked |= wanted
        amended = [each for each in documents if len(self._families.of(each).members) > 1]
        whole = await self._index.entries.of(amended, {*self.stored, CHANGES})
        self.entries |= {each.entry.address: each for each in whole}
        for address in wanted:
            entry, document = self.entries[address], documents.get(address)
            if document and document.revision.order == entry.entry.order:
                entry.standing = (await self._families.judged(address)).standing

    def has_a_row(self, address: Address) -> bool:
        """Returns False for a draft, for one that was replaced, and for an amendment whose base has the row."""
        each = self.entries[address]
        if address not in self._linked:
            return each.entry.is_agreement
        family = self._families.of(address)
        if each.standing is None or family.bases_of(address) or each.standing.is_draft:
            return False
        replaces = any(relation.relation == "supersedes" for relation, _ in family.relations(address))
        is_replaced = any(later.since <= self._as_of for later in each.standing.successors)
        is_early = replaces and each.standing.since > self._as_of
        # What has been amended is an agreement, however short it is, unless it is a policy or the like.
        is_amended = bool(family.amendments_of(address)) and each.entry.has_terms
        return (each.entry.is_agreement or is_amended) and not (is_replaced or is_early)

    def agreement(self, address: Address) -> Agreement:
        if address not in self._linked:
            return Agreement(self.entries[address], self._as_of)
        family = self._families.of(address)
        amendments = [
            self.entries[each]
            for each in family.members
            if address in family.bases_of(each) and family.validity(each) != "draft"
        ]
        return Agreement(self.entries[address], self._as_of, amendments)

    def bases_of(self, address: Address) -> list[Address]:
        return self._families.of(address).bases_of(address) if address in self._linked else []


async def agreements_of(
    addresses: Collection[Address], names: Collection[str], index: PermittedIndex, as_of: str
) -> dict[Address, Agreement]:
    """Returns each document as amended, be it a draft or an amendment itself. One that has gone is left out."""
    gathered = Gathered(index, as_of, names)
    found = await index.entries.of(addresses, gathered.stored)
    await gathered.add(found)
    await gathered.link(each.entry.address for each in found)
    return {each.entry.address: gathered.agreement(each.entry.address) for each in found}


async def with_more_terms(
    agreements: Sequence[Agreement], names: Collection[str], index: PermittedIndex
) -> list[Agreement]:
    """Reads further tags of the same revisions. An agreement of which one has gone meanwhile is left out."""
    members = [one for each in agreements for one in each.members]
    found = await index.entries.of((each.entry.address for each in members), {*stored_for(names), CHANGES})
    tags = {(each.entry.key, each.entry.order): each.tags for each in found}

    def read(each: PermittedEntry) -> PermittedEntry:
        return replace(each, tags=tags[each.entry.key, each.entry.order])

    return [
        Agreement(read(each.original), each.as_of, list(map(read, each.amendments)))
        for each in agreements
        if all((one.entry.key, one.entry.order) in tags for one in each.members)
    ]


def _sharing_keys(entries: dict[Address, PermittedEntry]) -> dict[Address, set[Address]]:
    addresses, each = list(entries), [one.entry for one in entries.values()]
    near = referred_to([one.known_as for one in each], [one.refers_to for one in each])
    return joined((addresses[at], addresses[other]) for at, others in enumerate(near) for other in others)
