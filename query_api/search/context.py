"""What the steps of one request share."""

from dataclasses import dataclass, field

from query_api.live import Corpus
from query_api.queries import Part
from query_api.search.screening import Screen
from schemas.access import Clearance
from schemas.filters import Condition


@dataclass(frozen=True)
class Search:
    corpus: Corpus
    clearance: Clearance
    # The pre-filter, narrowed by the request's filters.
    where: Condition
    screen: Screen
    alpha: float
    # The parts that the request has had to do without.
    degraded: set[Part] = field(default_factory=set)
