"""Keeps only the hits that the gate admits, from the revision that each manifest names."""

from collections.abc import Awaitable, Callable, Collection, Iterable

from processors.access.gate import Gate
from query_api.candidates import PermittedDocument
from query_api.metrics import GATE_DROPS, STEPS
from schemas.model.access import Clearance
from schemas.model.conditions import AllOf, Condition, NotAmong
from schemas.model.index import ChunkKey, Manifest, revision_hash
from schemas.names import hash63

ReadManifests = Callable[[Iterable[str]], Awaitable[dict[str, Manifest]]]


class PostFilter:
    """Remembers what it turned away, so that the request's next search can leave it out."""

    def __init__(
        self, gate: Gate, clearance: Clearance, matters: Collection[str] | None, read_manifests: ReadManifests
    ) -> None:
        self._gate = gate
        self._clearance = clearance
        self._matters = matters
        self._read_manifests = read_manifests
        self._barred: set[str] = set()
        self._outdated: set[tuple[str, str]] = set()
        # The documents that passed the last check, by their keys.
        self.admitted: dict[str, PermittedDocument] = {}

    @property
    def met_outdated(self) -> bool:
        return bool(self._outdated)

    def narrowed(self, where: Condition) -> Condition:
        barred = NotAmong("document", {hash63(key) for key in self._barred})
        outdated = NotAmong("revision", {revision_hash(*each) for each in self._outdated})
        return AllOf((where, barred, outdated))

    def passes(self, key: ChunkKey) -> bool:
        found = self.admitted.get(key.document_key)
        return found is not None and found.revision.order == key.order

    async def check(self, keys: Iterable[ChunkKey]) -> bool:
        """Returns False when the search that found these must be made again."""
        revisions = {(key.document_key, key.order) for key in keys}
        manifests = await self._read_manifests({key for key, _ in revisions | self._outdated})
        addresses = {key: manifest.revision.address for key, manifest in manifests.items()}
        with STEPS.labels("gate").time():
            matter_of = self._gate.admitted(self._clearance, addresses.values())
        self.admitted = {
            key: PermittedDocument(manifests[key], matter_of[address])
            for key, address in addresses.items()
            if address in matter_of and (self._matters is None or matter_of[address] in self._matters)
        }
        current = {(key, manifest.revision.order) for key, manifest in manifests.items()}
        barred = manifests.keys() - self.admitted.keys()
        # A revision that was left out for being ahead of its manifest may have become the current one.
        overtaken = self._outdated & current

        GATE_DROPS.inc(len(barred - self._barred))
        self._barred |= barred
        self._outdated = (self._outdated | revisions) - current
        return not overtaken and revisions <= current and barred.isdisjoint(key for key, _ in revisions)
