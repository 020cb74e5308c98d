"""A new replica starts from a copy of the view, but only from one that Privity made."""

import sqlite3
from contextlib import closing

import pytest

from infra.blobs.store import BlobStore
from infra.signing import Signer
from processors.access.following.snapshots import Snapshots
from processors.access.view import View
from tests.support.views import folding


@pytest.fixture
def blobs(tmp_path):
    return BlobStore(str(tmp_path / "blobs"), "test")


@pytest.fixture
async def snapshots(blobs):
    """Bob is allowed in the one at position 1, and denied in the one at 2."""
    snapshots = Snapshots(blobs, Signer(b"ours"))
    with folding() as log:
        for op in ("grant", "deny"):
            log.change(op, "document:a", "user:bob")
            assert await snapshots.take(log.view)
    return snapshots


async def restored(snapshots, tmp_path):
    view = View(tmp_path / "views", "new")
    await snapshots.restore(view)
    return view.position, view.values("default", "document:a", "deny", 1)


async def test_a_new_view_starts_from_the_latest_snapshot(snapshots, tmp_path):
    assert await restored(snapshots, tmp_path) == (2, ["user:bob"])


async def test_an_altered_snapshot_is_passed_over(snapshots, tmp_path):
    (latest,) = (tmp_path / "blobs").rglob("2/view.*")
    with closing(sqlite3.connect(latest)) as forged, forged:
        forged.execute("DELETE FROM facts WHERE list = 'deny'")
    assert (await restored(snapshots, tmp_path))[0] == 1


async def test_a_snapshot_cannot_be_passed_off_as_a_later_one(snapshots, tmp_path):
    (first,) = (tmp_path / "blobs").rglob("1/view.*")
    first.parent.rename(first.parent.with_name("3"))
    assert await restored(snapshots, tmp_path) == (2, ["user:bob"])


async def test_a_snapshot_that_someone_else_signed_is_not_used(snapshots, blobs, tmp_path):
    with folding() as log:
        for _ in range(5):
            log.change("grant", "document:a", "user:bob")
        await Snapshots(blobs, Signer(b"a publisher's")).take(log.view)
    assert await restored(snapshots, tmp_path) == (2, ["user:bob"])
