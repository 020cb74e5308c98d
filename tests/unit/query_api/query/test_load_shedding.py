"""Overload costs quality first, and then a 429."""

from contextlib import ExitStack

import pytest

from query_api.auth.rate_limit import RateLimit
from query_api.errors import OverloadError
from query_api.query.load_shedding import LoadShedder
from schemas.model.access import Asker


def test_queries_shed_the_reranker_then_vectors_and_then_are_refused():
    load, shed = LoadShedder(8), [set() for _ in range(8)]
    with ExitStack() as running:
        for degraded in shed:
            running.enter_context(load.admit(degraded))
        with pytest.raises(OverloadError), load.admit(set()):
            pass
    assert shed[:3] == [set(), {"reranker"}, {"reranker", "vectors"}]
    with load.admit(after := set()):
        assert not after


def test_a_users_allowance_comes_back_with_time_and_is_their_own():
    now = [0.0]
    limit = RateLimit(60, lambda: now[0])
    for _ in range(60):
        limit.spend(Asker("a", "ana"))
    with pytest.raises(OverloadError) as refused:
        limit.spend(Asker("a", "ana"))
    limit.spend(Asker("b", "ana"))
    now[0] += refused.value.retry_seconds
    limit.spend(Asker("a", "ana"))
    assert refused.value.retry_seconds == pytest.approx(1)
