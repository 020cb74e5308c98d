"""The measures of `privity eval`, on cases worked out on paper."""

import pytest

from privity.evaluation.metrics import ranking, recall_within


def test_ranking_counts_distinct_documents():
    results = [{"document": name} for name in "xxaybc"]
    expected = {
        "right document": 0,
        "recall@4": 2 / 3,
        "mrr@4": 1 / 2,
        "map@4": (1 / 2 + 2 / 4) / 3,
        "ndcg@4": 0.4982,
    }
    assert ranking(results, {"a", "b", "c"}, 4) == pytest.approx(expected, abs=1e-4)


def test_the_budget_is_spent_on_wrong_documents_too_and_cuts_the_last_passage():
    results = [{"document": "x", "start": 0, "end": 70}, {"document": "a", "start": 100, "end": 200}]
    assert recall_within(results, "a", [(110, 150), (120, 130)], 100) == 0.5
