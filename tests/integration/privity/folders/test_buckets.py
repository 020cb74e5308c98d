"""`s3://bucket/prefix` works as a folder does."""

from dataclasses import replace

import fsspec
import pytest

from privity.publishing.watching import Watcher
from privity.terminal.publishing import publish_paths
from tests.support.folders import minio
from tests.support.folders.share import text

URL = "s3://firm/clients/share/"


@pytest.fixture
def bucket(tmp_path_factory, monkeypatch):
    with minio.running(tmp_path_factory.mktemp("minio")) as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        fsspec.get_filesystem_class("s3").clear_instance_cache()
        files = fsspec.filesystem("s3", use_listings_cache=False)
        files.call_s3("create_bucket", Bucket="firm")
        yield files
        files.clear_instance_cache()


def test_a_prefix_is_published_synced_and_watched(share, bucket):
    def publish(url=URL, **options):
        return publish_paths(share.client, [url], None, replace(share.options, **options), False)

    names = {"walled/Ü [1]*?.txt", "walled/nda.txt", "open/memo.txt", "a.txt", "b.txt"}
    for name in (*names, "../share2/theirs.txt"):
        bucket.pipe_file(f"{URL}{name}".replace("share/../", ""), text(name).encode())
    bucket.call_s3("put_object", Bucket="firm", Key="clients/share/empty/")
    share.change("deny", "matter:walled", "user:cy")
    share.options = replace(share.options, subfolder_matters=True)
    assert not publish(sync=None).having("failed", "skipped") and set(share.published()) == names
    assert not publish(f"{URL}a.txt", sync=None).files[0].is_sent

    bucket.mv(f"{URL}walled/nda.txt", f"{URL}open/nda.txt")
    bucket.rm_file(f"{URL}a.txt")
    bucket.pipe_file(f"{URL}b.txt", text("b.txt").upper().encode())
    report = publish()
    assert {each.document for each in report.files if each.is_sent} == {"share/b.txt", "share/open/nda.txt"}
    assert report.deleted == ["share/a.txt"] and share.readers("open/nda.txt") == {"ana", "bob"}

    reports = []

    def passed(report):
        reports.append(report)
        bucket.rm_file(f"{URL}b.txt")

    Watcher(share.client, [URL], None, share.options, 0, passed, id, pytest.fail).run(
        lambda: len(reports) == 2
    )
    assert [each.deleted for each in reports] == [[], ["share/b.txt"]]

    for key in (*bucket.find(URL), "firm/clients/share2/theirs.txt"):
        bucket.call_s3("delete_object", Bucket="firm", Key=key.removeprefix("firm/"))
    assert "is empty" in publish().not_deleted[0]
    bucket.call_s3("delete_bucket", Bucket="firm")
    assert "does not exist" in publish().having("failed")[0].cause and len(share.published()) == 3
