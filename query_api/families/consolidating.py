"""Reads an agreement and its amendments through the permitted index, and remembers what came of them."""

import asyncio
from collections.abc import Hashable, Sequence

import structlog
from cachetools import LRUCache

from query_api.candidates import PermittedDocument
from query_api.families.consolidation import Consolidation, Text, consolidate
from query_api.families.links import since
from query_api.permitted_index import PermittedIndex
from query_api.standing import EARLIEST, LATEST, Mark, Provision
from schemas.errors import PrivityError

# The key names every revision that went in, so an entry serves only an asker who may read just those.
_KNOWN = LRUCache[Hashable, Consolidation](2000)
_WHOLE_TEXT = 2**31 - 1

log = structlog.get_logger()


async def consolidation_of(
    base: PermittedDocument | None, amendments: Sequence[PermittedDocument], index: PermittedIndex
) -> Consolidation:
    key = (index.recipe, base and base.revision, *(each.revision for each in amendments))
    if (known := _KNOWN.get(key)) is not None:
        return known
    try:
        texts = [Text(each.manifest, await index.content(each)) for each in amendments]
        original = Text(base.manifest, await index.content(base)) if base else None
        vectors = await index.chunk_vectors(base) if base else None
        known = _KNOWN[key] = await asyncio.to_thread(consolidate, original, vectors, texts, index.embed)
    except PrivityError as error:
        log.warning("degraded", missing="amendments", cause=str(error))
        index.degraded.add("amendments")
        return _all_in_doubt(base, amendments)
    return known


def _all_in_doubt(base: PermittedDocument | None, amendments: Sequence[PermittedDocument]) -> Consolidation:
    """Without the texts, any words may have been changed by any later amendment."""
    result, earlier = Consolidation(), [base] if base else []
    for each in amendments:
        manifest = each.manifest
        if not manifest.lineage.is_draft:
            by = Provision(
                each.revision.address,
                0,
                0,
                None,
                range(0),
                since(manifest) or EARLIEST,
                manifest.lineage.until or LATEST,
            )
            for document in earlier:
                result.marks[document.revision.address].append(Mark(0, _WHOLE_TEXT, "unclear", by))
            earlier.append(each)
    return result
