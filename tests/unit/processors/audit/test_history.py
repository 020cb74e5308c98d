"""A document's history has every hold that has covered it, and no other."""

from processors.audit.history import Dossier, history_of
from processors.records.document_log import Mentions
from tests.support.views import folding


def test_a_matters_hold_that_is_placed_twice_is_listed_twice():
    with folding() as log:
        log.change("move", "document:memo", matter="m")
        log.change("hold", "matter:m", reason="First")
        log.change("move", "document:memo", matter="n")
        log.change("hold", "matter:m", reason="Second")
        log.change("hold", "matter:m", reason="After it left", case="B")
        log.change("release", "matter:m", reason="Settled")
        log.change("hold", "matter:m", reason="After it left")
        history = history_of(Dossier({"memo"}, Mentions(), {}), log.view, "default", log.now)
    assert [each.reason for each in history.events if each.op != "move"] == ["First", "Second", "Settled"]
