"""A new replica starts from a copy of the view."""

from infra.stores.blobs import Blobs
from processors.access import snapshots
from processors.access.view import View
from tests.support.views import folding


async def test_a_new_view_starts_from_the_latest_snapshot_of_its_own_log(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "_EVENTS_BETWEEN", 2)
    blobs = Blobs(str(tmp_path / "blobs"), "test")
    with folding() as log:
        for user in ("ana", "ben"):
            log.change("grant", "document:a", f"user:{user}")
            await snapshots.Snapshots(blobs, log.view).take()
    assert len(list((tmp_path / "blobs").rglob("view"))) == 1
    same, other = View(tmp_path, "same", "log"), View(tmp_path, "other", "another log")
    for view in (same, other):
        await snapshots.Snapshots(blobs, view).restore()
    assert (same.position, same.values("default", "document:a", "allow", 1)) == (2, ["user:ana", "user:ben"])
    assert other.position == 0
