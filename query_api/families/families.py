"""Finds the relatives of the documents that one request meets, and gives each document its standing.

Everything comes through the permitted index, so a relative that the asker may not read changes nothing.
"""

from collections.abc import Awaitable, Iterable, Iterator
from dataclasses import replace

from more_itertools import unique_everseen

from processors.text.lineage.keys import known_as, refers_to
from query_api.candidates import PermittedDocument
from query_api.families.choice import Choice, choose
from query_api.families.consolidating import consolidation_of
from query_api.families.consolidation import Consolidation
from query_api.families.links import Link, LinkKind, find_links, in_order, since
from query_api.families.versions import AskedVersion
from query_api.metrics import STEPS
from query_api.permitted_index import PermittedIndex
from query_api.standing import EARLIEST, LATEST, Provision, Standing
from schemas.events.documents import INVERSE_RELATIONS, Relation
from schemas.model.citations import Validity
from schemas.model.index import ChunkKey, Manifest
from schemas.names import Address

# A round goes from an agreement to its amendments, or from those to the other agreements that they might be to.
_ROUNDS, _MOST_A_ROUND = 6, 300
_BACKWARD = {forward: backward for backward, forward in INVERSE_RELATIONS.items()}


class Families:
    def __init__(self, index: PermittedIndex, as_of: str, asked: AskedVersion | None = None) -> None:
        self._index, self.as_of, self.asked = index, as_of, asked or AskedVersion()
        self._documents = dict[Address, PermittedDocument]()
        self._links, self._family = list[Link](), dict[Address, list[Address]]()
        self._judged = dict[Address, PermittedDocument]()

    async def meet(self, documents: Iterable[PermittedDocument]) -> None:
        """Finds the documents' relatives. The other methods take only documents that have been met."""
        new = [each for each in documents if each.revision.address not in self._documents]
        if not new:
            return
        with STEPS.labels("families").time():
            for _ in range(_ROUNDS):
                self._documents |= {each.revision.address: each for each in new}
                known, cited = (
                    {key for each in new for key in of(each.manifest)} for of in (known_as, refers_to)
                )
                if not (
                    new := await self._index.relatives(known, cited, self._documents.keys(), _MOST_A_ROUND)
                ):
                    break
            self._links = find_links(each.manifest for each in self._documents.values())
            self._family = _components(self._links)

    @property
    def cards(self) -> list[ChunkKey]:
        """Returns the cards on which the links rest. Deleting any of those may change them."""
        manifests = (each.manifest for each in self._documents.values())
        return [
            ChunkKey(each.revision.key, each.revision.order, 0)
            for each in manifests
            if each.revision.address in self._family
            or each.lineage.role == "amendment"
            or self._has_loose_ends
        ]

    @property
    def _has_loose_ends(self) -> bool:
        """Returns whether an amendment has no base, which may be because two documents fit it equally."""
        return any(
            each.manifest.lineage.role == "amendment" and not self._targets(address, "amends")
            for address, each in self._documents.items()
        )

    def members(self, address: Address) -> list[Address]:
        """Returns the whole family, in the order in which its members take effect."""
        return sorted(self._family.get(address, [address]), key=lambda each: in_order(self._manifest(each)))

    def name_words(self, address: Address) -> set[str]:
        """Returns the words of the family's titles and parties."""
        lineages = [self._manifest(each).lineage for each in self.members(address)]
        return {word for each in lineages for word in (*each.subject, *each.letterhead)}

    def is_amendment(self, address: Address) -> bool:
        return self._manifest(address).lineage.role == "amendment" or bool(self._targets(address, "amends"))

    def amendments_of(self, address: Address) -> list[Address]:
        return [each for each in self.members(address) if address in self._targets(each, "amends")]

    def relations(self, address: Address) -> Iterator[tuple[Relation, Manifest]]:
        for link in self._links:
            if link.kind != "akin" and link.source == address:
                yield Relation(relation=link.kind, document=link.target[1]), self._manifest(link.target)
            elif link.kind != "akin" and link.target == address:
                yield (
                    Relation(relation=_BACKWARD[link.kind], document=link.source[1]),
                    self._manifest(link.source),
                )

    def principal(self, address: Address) -> Address:
        """Returns the member that a name for this one means: the original that applies, unless another is asked for."""
        choice, members = self._choice(address), self.members(address)
        originals = [each for each in members if not self.is_amendment(each)] or members
        wanted = [each for each in originals if self._standing(each, choice).is_wanted(0, 0)]
        bases = [each for each in self._targets(address, "amends") if each in wanted]
        return (
            address
            if address in wanted and not self.is_amendment(address)
            else (bases or wanted[:: -1 if originals is not members else 1] or [address])[0]
        )

    def validity(self, address: Address) -> Validity:
        """Returns that of the document as a whole, whose clauses may still have been changed."""
        return self._standing(address, Choice()).validity(0, 0)

    def asked_for(self, address: Address) -> tuple[Address, ...]:
        return self._choice(address).members

    async def judged(self, address: Address) -> PermittedDocument:
        if address not in self._judged:
            parts = [await each for each in self._consolidations(address)]
            standing = replace(
                self._standing(address, self._choice(address)),
                marks=list(unique_everseen(mark for each in parts for mark in each.marks.get(address, ()))),
                provisions=next((each.provisions.get(address, ()) for each in parts), ()),
                formalities=next((each.formalities.get(address, ()) for each in parts), ()),
            )
            self._judged[address] = replace(self._documents[address], standing=standing)
        return self._judged[address]

    def _consolidations(self, address: Address) -> Iterator[Awaitable[Consolidation]]:
        members = self.members(address)
        bases = [each for each in self._targets(address, "amends") if not self.is_amendment(each)]
        for base in bases if self.is_amendment(address) else [address]:
            if amendments := self.amendments_of(base):
                yield consolidation_of(
                    self._documents[base], [self._documents[each] for each in amendments], self._index
                )
        if self.is_amendment(address) and not bases:
            loose = [
                each
                for each in members
                if self.is_amendment(each) and all(map(self.is_amendment, self._targets(each, "amends")))
            ]
            yield consolidation_of(None, [self._documents[each] for each in loose], self._index)

    def _standing(self, address: Address, choice: Choice) -> Standing:
        manifest = self._manifest(address)
        lineage = manifest.lineage
        return Standing(
            self.as_of,
            is_draft=self._is_draft(address),
            since=since(manifest) or EARLIEST,
            until=EARLIEST
            if lineage.is_withdrawn and not self._successors(address)
            else lineage.until or LATEST,
            successors=self._successors(address),
            family={each: self._manifest(each) for each in self.members(address)},
            asked_period=choice.period,
            is_asked_for=address in choice.members,
            is_passed_over=choice.is_exclusive and address not in choice.members,
        )

    def _successors(self, address: Address) -> list[Provision]:
        """An amendment goes with the agreement that it was to."""
        replaced = {address, *self._targets(address, "amends")}
        later = sorted(
            {each.source for each in self._links if each.kind == "supersedes" and each.target in replaced}
        )
        return [
            Provision(each, 0, 0, None, range(0), since(self._manifest(each)) or EARLIEST)
            for each in later
            if each != address and not self._is_draft(each)
        ]

    def _is_draft(self, address: Address) -> bool:
        manifest = self._manifest(address)
        is_stated = any(each.relation == "draft_of" for each in manifest.metadata.relations or ())
        return manifest.lineage.is_draft or is_stated or bool(self._targets(address, "draft_of"))

    def _choice(self, address: Address) -> Choice:
        members = [
            (self._manifest(each), self._standing(each, Choice()), self.is_amendment(each))
            for each in self.members(address)
        ]
        return choose(self.asked, members)

    def _targets(self, source: Address, kind: LinkKind) -> list[Address]:
        return [each.target for each in self._links if each.source == source and each.kind == kind]

    def _manifest(self, address: Address) -> Manifest:
        return self._documents[address].manifest


def _components(links: Iterable[Link]) -> dict[Address, list[Address]]:
    family = dict[Address, list[Address]]()
    for link in links:
        joined = list({*family.get(link.source, [link.source]), *family.get(link.target, [link.target])})
        family |= dict.fromkeys(joined, joined)
    return family
