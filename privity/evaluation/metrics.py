"""Scores one reply against its labels."""

import math
from collections.abc import Iterable, Sequence, Set

from privity.client.types import Citation


def ranking(results: Sequence[Citation], relevant: Set[str], k: int) -> dict[str, float]:
    """Scores the first `k` distinct documents. A passage's listed copies earn nothing."""
    ranked = list(dict.fromkeys(result["document"] for result in results))[:k]
    ranks = [rank for rank, document in enumerate(ranked, 1) if document in relevant]
    ideal = sum(1 / math.log2(rank + 1) for rank in range(1, min(len(relevant), k) + 1))
    return {
        "right document": float(ranks[:1] == [1]),
        f"recall@{k}": len(ranks) / len(relevant),
        f"mrr@{k}": 1 / ranks[0] if ranks else 0,
        f"map@{k}": sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant),
        f"ndcg@{k}": sum(1 / math.log2(rank + 1) for rank in ranks) / ideal,
    }


def recall_within(
    results: Sequence[Citation], about: str, spans: Iterable[tuple[int, int]], budget: int
) -> float:
    """Returns the share of the labelled characters met by reading the results in order until the budget is spent."""
    wanted, read = {at for start, end in spans for at in range(start, end)}, set[int]()
    for result in results:
        length = min(result["end"] - result["start"], budget)
        budget -= length
        if result["document"] == about:
            read.update(range(result["start"], result["start"] + length))
    return len(wanted & read) / max(len(wanted), 1)


def touches(citation: Citation, documents: Set[str], spans: Iterable[tuple[int, int]] | None) -> bool:
    return citation["document"] in documents and (
        spans is None or any(start < citation["end"] and citation["start"] < end for start, end in spans)
    )
