"""Makes a store's rows agree with the manifests and with current permissions."""

from collections.abc import Collection, Iterable, Sequence
from typing import Protocol

from more_itertools import map_reduce

from infra.stores import Indexes
from processors.access.gate import BarrierLike
from processors.access.prefilter import access_fields
from schemas.events.documents import Revision
from schemas.model.index import LabelledRevision, Manifest


class Rows(Protocol):
    async def relabel(self, documents: Sequence[LabelledRevision]) -> None: ...

    async def remove_below(self, revisions: Sequence[Revision]) -> None: ...


class Reconciler:
    def __init__(self, barrier: BarrierLike) -> None:
        self._barrier = barrier

    async def label(self, manifests: Iterable[Manifest]) -> list[LabelledRevision]:
        """Adds the access fields from our own view, and never from a message, so that a replay cannot revive one."""
        by_tenant = map_reduce(manifests, lambda manifest: manifest.revision.tenant)
        labelled, offset = [], await self._barrier.cross(by_tenant.keys())
        for tenant, some in by_tenant.items():
            by_document = self._barrier.view.permissions_of(
                tenant, [m.revision.document for m in some], offset
            )
            for manifest in some:
                document = manifest.revision.document
                labelled.append(
                    LabelledRevision(manifest, access_fields(tenant, document, by_document[document]))
                )
        return labelled

    async def reconcile(
        self,
        indexes: Indexes,
        rows: Rows,
        keys: Collection[str],
        written: Iterable[LabelledRevision] = (),
    ) -> None:
        """Writes until a fresh reading shows nothing new, so the last of two racing writers mends the other.

        `written` is what the caller has just put in `rows`, and need not be written again.
        """
        labelled, pruned = set(written), set[Revision]()
        while current := await indexes.manifests.get(keys):
            wanted = await self.label(current.values())
            to_label = [
                each for each in wanted if each not in labelled and not each.manifest.revision.removes
            ]
            to_prune = [each.manifest.revision for each in wanted if each.manifest.revision not in pruned]
            if not to_label and not to_prune:
                return
            if to_label:
                async with indexes.epochs.writing():
                    await rows.relabel(to_label)
            await rows.remove_below(to_prune)
            labelled = set(wanted)
            pruned.update(to_prune)
