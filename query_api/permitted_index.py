"""What the steps of one request share."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from infra.elasticsearch.epochs import Epoch
from infra.live import Corpus
from query_api.post_filter import Screen
from query_api.query.models import DegradedPart
from schemas.model.access import Clearance
from schemas.model.conditions import Condition


@dataclass(frozen=True)
class Search:
    corpus: Corpus
    clearance: Clearance
    # The pre-filter, narrowed by the request's filters.
    where: Condition
    screen: Screen
    alpha: float
    # None when the request asked for no cache.
    epoch: Epoch | None
    # The parts that the request has had to do without.
    degraded: set[DegradedPart] = field(default_factory=set)

    @property
    def cache_key(self) -> Hashable | None:
        """All that a result depends on but the request itself, or None while no cache may be used."""
        if self.epoch is None or not self.epoch.settled:
            return None
        clearance = self.clearance
        return (
            self.corpus.indexes.generation.name,
            self.epoch.token,
            clearance.last_change,
            clearance.asker,
            clearance.scopes,
        )
