"""Merges the keyword ranking and the vector ranking."""

from collections import defaultdict
from collections.abc import Sequence

from schemas.model.index import ChunkKey, Hit


def fuse(by_keywords: Sequence[Hit], by_vectors: Sequence[Hit], alpha: float) -> list[Hit]:
    """Scales each list's scores from 0 to 1, and sums them with `alpha` as the vectors' share."""
    fused: dict[ChunkKey, float] = defaultdict(float)
    for hits, share in ((by_keywords, 1 - alpha), (by_vectors, alpha)):
        scaled = _min_max_scaled([hit.score for hit in hits])
        for key, score in dict(zip((hit.key for hit in hits), scaled, strict=True)).items():
            fused[key] += share * score
    exact = {hit.key for hit in by_keywords if hit.exact}
    merged = (Hit(key, score, key in exact) for key, score in fused.items())
    # The key breaks ties, so that the order does not depend on how the indexes were filled.
    return sorted(merged, key=lambda hit: (not hit.exact, -hit.score, hit.key))


def _min_max_scaled(scores: Sequence[float]) -> list[float]:
    low, high = min(scores, default=0), max(scores, default=0)
    return [(score - low) / (high - low) if high > low else 1.0 for score in scores]
