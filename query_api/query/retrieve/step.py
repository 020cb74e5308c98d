"""From a plan to one ranked list: inside each named document, or over all that the asker may read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from query_api.candidates import Candidate
from query_api.metrics import STEPS
from query_api.permitted_index import Search
from query_api.query.models import ScopedRequest
from query_api.query.rank.step import Reranking
from query_api.query.resolve.documents import Focus
from query_api.query.retrieve.query_terms import asks_for_the_preamble, interpreted
from query_api.query.retrieve.retrieval import Retriever, spelt_out
from schemas.model.conditions import AllOf, NotAmong
from schemas.model.index import Wording
from schemas.names import hash63

_LEAST_DEPTH = 5
_SPARE = (6, 40, 200)


@dataclass(frozen=True)
class Finder:
    retriever: Retriever
    reranking: Reranking

    async def find(
        self, search: Search, query: ScopedRequest, focus: Focus, count: int, rerank: bool
    ) -> tuple[Wording, list[Candidate]]:
        """The documents of each name get their turn in the list."""
        places = [place.keys for place in focus.found]
        inside = bool(places) or query.filters.documents is not None
        wording = interpreted(focus.topic, inside) if query.interpret else Wording(focus.topic, focus.topic)
        depth = max(self.reranking.depth // max(len(places), 1), _LEAST_DEPTH) * rerank
        if focus.excluded:
            search = replace(
                search, where=AllOf((NotAmong("document", set(map(hash63, focus.excluded))), search.where))
            )
        if query.interpret and places and asks_for_the_preamble(focus.topic):
            manifests = await search.corpus.indexes.manifests.get(key for keys in places for key in keys[:3])
            openings = [
                " ".join(m.card.summary.split()[:8]) for m in manifests.values() if m.card and m.card.summary
            ]
            wording = replace(wording, phrases=tuple(openings))
        lists = []
        for documents in places or [[]]:
            with STEPS.labels("retrieve").time():
                found = await self._distinct(search, wording, max(count, depth), documents)
            with STEPS.labels("rerank").time():
                lists.append(await self.reranking.ordered(search, spelt_out(wording), found, depth))
        in_turn = {each.key: each for each in chain.from_iterable(zip_longest(*lists)) if each}
        return wording, list(in_turn.values())[:count]

    async def _distinct(
        self, search: Search, wording: Wording, count: int, documents: list[str]
    ) -> list[Candidate]:
        """Fetches more than `count`, so that copies do not shorten the list."""
        for spare in _SPARE:
            found = await self.retriever.retrieve(search, wording, count + spare, documents)
            if len(distinct := folded(found)) >= count or len(found) < count + spare:
                break
        return distinct


def folded(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Only the very same words are folded, so that a draft cannot hide the signed version."""
    alike: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        alike.setdefault(" ".join(candidate.in_context.split()), []).append(candidate)
    return [replace(first, copies=tuple(copies)) for first, *copies in alike.values()]
