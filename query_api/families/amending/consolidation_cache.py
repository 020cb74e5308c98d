"""Reads an agreement and its amendments through the permitted index, and remembers what came of them."""

import asyncio
import re
from collections.abc import Hashable, Mapping, Sequence

import structlog
from cachetools import LRUCache

from query_api.candidates import PermittedDocument
from query_api.families.amending.consolidation import AmendingText, Consolidation, consolidate
from query_api.families.amending.placing import Placer
from query_api.families.amending.wording import Wording
from query_api.permitted_index import PermittedIndex
from query_api.standing import EARLIEST, Mark, Provision
from schemas.errors import PrivityError
from schemas.events.documents import Revision

# The key names every revision that went in, so an entry serves only an asker who may read just those.
_KNOWN = LRUCache[Hashable, Consolidation](20_000)
_WHOLE_TEXT = 2**31 - 1

log = structlog.get_logger()


async def consolidation_of(
    base: PermittedDocument | None,
    amendments: Sequence[PermittedDocument],
    last_days: Mapping[Revision, str],
    index: PermittedIndex,
) -> Consolidation:
    """Takes the amendments in the order in which they take effect. None applies after its day in `last_days`."""
    key = (index.recipe, base and base.revision, *last_days.items())
    if (known := _KNOWN.get(key)) is not None:
        return known
    try:
        known = _KNOWN[key] = await _read(base, amendments, last_days, index)
    except PrivityError as error:
        log.warning("degraded", missing="amendments", cause=str(error))
        index.degraded.add("amendments")
        return _all_in_doubt(base, amendments, last_days)
    finally:
        # The patterns that were compiled from the documents' words must not outlive a purge.
        re.purge()
    return known


async def _read(
    base: PermittedDocument | None,
    amendments: Sequence[PermittedDocument],
    last_days: Mapping[Revision, str],
    index: PermittedIndex,
) -> Consolidation:
    texts = [
        AmendingText(each.manifest, await index.content(each), last_days[each.revision])
        for each in amendments
    ]
    if base is None:
        return await asyncio.to_thread(consolidate, None, texts)
    address, content, vectors = (
        base.revision.address,
        await index.content(base),
        await index.chunk_vectors(base),
    )
    return await asyncio.to_thread(
        lambda: consolidate(Placer(address, Wording(content), vectors, index.embed), texts)
    )


def _all_in_doubt(
    base: PermittedDocument | None, amendments: Sequence[PermittedDocument], last_days: Mapping[Revision, str]
) -> Consolidation:
    """Without the texts, any words may have been changed by any later amendment."""
    result, earlier = Consolidation(), [base] if base else []
    for each in amendments:
        days = each.manifest.since or EARLIEST, last_days[each.revision]
        by = Provision(each.revision.address, 0, 0, None, range(0), *days)
        for document in earlier:
            result.marks[document.revision.address].append(Mark(0, _WHOLE_TEXT, "unclear", by))
        earlier.append(each)
    return result
