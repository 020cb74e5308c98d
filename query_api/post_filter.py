"""Keeps only the hits that the asker may read, from the version that each manifest names."""

from collections.abc import Collection, Iterable

from infra.stores import Indexes
from processors.access.gate import Gate
from query_api.metrics import GATE_DROPS, STEPS
from schemas.model.access import Clearance
from schemas.model.conditions import AllOf, Condition, NotAmong
from schemas.model.index import ChunkKey, Manifest, revision_hash
from schemas.names import hash63


class Screen:
    """One request's screening. It remembers what it turned away, so that the next search can leave it out."""

    def __init__(
        self, gate: Gate, indexes: Indexes, clearance: Clearance, matters: Collection[str] | None
    ) -> None:
        self._gate, self._indexes, self._clearance, self._matters = gate, indexes, clearance, matters
        self._barred: set[str] = set()
        self._outdated: set[tuple[str, str]] = set()
        # By document key, the manifest and the matter of each document that passed the last check.
        self.admitted: dict[str, tuple[Manifest, str | None]] = {}

    @property
    def met_outdated(self) -> bool:
        return bool(self._outdated)

    def narrowed(self, where: Condition) -> Condition:
        barred = NotAmong("document", {hash63(key) for key in self._barred})
        outdated = NotAmong("revision", {revision_hash(*each) for each in self._outdated})
        return AllOf((where, barred, outdated))

    def passes(self, key: ChunkKey) -> bool:
        found = self.admitted.get(key.document_key)
        return found is not None and found[0].revision.order == key.order

    async def check(self, keys: Iterable[ChunkKey]) -> bool:
        """False when the search that found these must be made again."""
        revisions = {(key.document_key, key.order) for key in keys}
        manifests = await self._indexes.manifests.get({key for key, _ in revisions | self._outdated})
        addresses = {key: (m.revision.tenant, m.revision.document) for key, m in manifests.items()}
        with STEPS.labels("gate").time():
            readable = self._gate.admitted(self._clearance, addresses.values())
        self.admitted = {
            key: (manifests[key], readable[address])
            for key, address in addresses.items()
            if address in readable and (self._matters is None or readable[address] in self._matters)
        }
        current = {(key, manifest.revision.order) for key, manifest in manifests.items()}
        barred = manifests.keys() - self.admitted.keys()
        # A revision that was left out for being ahead of its manifest may have become the current one.
        overtaken = self._outdated & current
        GATE_DROPS.inc(len(barred - self._barred))
        self._barred |= barred
        self._outdated = (self._outdated | revisions) - current
        return not overtaken and revisions <= current and barred.isdisjoint(key for key, _ in revisions)
