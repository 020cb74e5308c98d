"""Removes the rows that a writer left behind when it lost a race and then crashed."""

from infra.stores import Indexes


async def sweep(indexes: Indexes) -> None:
    # Rows above a manifest are left alone: their writer is at work, or its event will be delivered again.
    async for manifests in indexes.manifests.pages():
        revisions = [manifest.revision for manifest in manifests]
        await indexes.keywords.remove_below(revisions)
        await indexes.vectors.remove_below(revisions)
