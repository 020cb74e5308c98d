"""From a plan to one ranked list: inside each named document, or over all that the asker may read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from query_api.metrics import STEPS
from query_api.search.candidates import Candidate
from query_api.search.context import Search
from query_api.search.reranking import Reranking
from query_api.search.retrieval import Retriever, spelt_out
from schemas.index import Wording

_LEAST_DEPTH = 5


@dataclass(frozen=True)
class Finder:
    retriever: Retriever
    reranking: Reranking

    async def find(
        self, search: Search, wording: Wording, places: Sequence[Collection[str]], count: int, rerank: bool
    ) -> list[Candidate]:
        """Each of `places` is the documents of one name, and gets its turn in the list."""
        depth = max(self.reranking.depth // max(len(places), 1), _LEAST_DEPTH) * rerank
        lists = []
        for documents in places or [()]:
            # Twice as many, so that a few copies do not shorten the list.
            with STEPS.labels("retrieve").time():
                found = folded(
                    await self.retriever.retrieve(search, wording, 2 * max(count, depth), documents)
                )
            with STEPS.labels("rerank").time():
                lists.append(await self.reranking.ordered(search, spelt_out(wording), found, depth))
        in_turn = {each.key: each for each in chain.from_iterable(zip_longest(*lists)) if each}
        return list(in_turn.values())[:count]


def folded(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Only the very same words are folded, so that a draft cannot hide the signed version."""
    alike: dict[str, list[Candidate]] = {}
    for candidate in candidates:
        alike.setdefault(" ".join(candidate.in_context.split()), []).append(candidate)
    return [replace(first, copies=tuple(copies)) for first, *copies in alike.values()]
