"""`publish --watch`, while files change and while things fail."""

import json
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import pytest

from privity.client import Client, PrivityError
from privity.publishing import watching
from privity.publishing.watching import Watcher
from tests.support.deployment import until
from tests.support.folders.shuffling import Shuffling


@contextmanager
def watched(share, interval=600):
    """Yields the reports, and the troubles."""
    reports, troubles, stop = [], [], threading.Event()
    paths = [str(share.root)]
    watcher = Watcher(share.client, paths, None, share.options, interval, reports.append, id, troubles.append)
    with ThreadPoolExecutor(1) as beside:
        running = beside.submit(watcher.run, stop.is_set)
        try:
            until(lambda: reports or troubles or running.done())
            yield reports, troubles
        finally:
            stop.set()
            running.result()


def in_step(share):
    until(lambda: share.published() == share.on_disk(), 60, "Privity differs from the folder")


def test_after_random_changes_privity_equals_the_folder_and_no_deny_was_ever_lost(share):
    sync = replace(share.options.sync, settle_seconds=0.1)
    share.options = replace(share.options, subfolder_matters=True, sync=sync)
    # This seed gives steps of every kind.
    folder = Shuffling(share, 10, lambda: in_step(share))
    with watched(share, interval=1):
        for _ in range(5):
            for _ in range(5):
                folder.step()
            folder.deny()
        for _ in range(5):
            folder.step()
        folder.check_all()
    share.sync(wait=True)
    assert folder.checked > 10 and all(each.state == "unchanged" for each in share.sync().files)


def test_a_full_pass_finds_what_no_event_told(share, monkeypatch):
    monkeypatch.setattr(watching, "is_ignored", lambda _: True)
    with watched(share, interval=0.1):
        share.write("a.txt")
        in_step(share)


def test_watching_outlasts_the_api_and_the_share(share, tmp_path):
    share.write("a.txt")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        share.client.http.base_url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with watched(share) as (reports, troubles):
            assert "does not answer" in troubles[0]
            share.client.http.base_url = share.client.url
            until(lambda: reports)
            share.root.rename(tmp_path / "away")
            until(lambda: reports[-1].having("failed"))
            assert set(share.published()) == {"a.txt"}
            (tmp_path / "away").rename(share.root)
            for name in ("b.txt", "c.txt"):
                share.write(name)
                in_step(share)


def test_watching_stops_when_its_token_is_refused(share):
    with Client(share.client.url, "expired") as client, pytest.raises(PrivityError, match="another token"):
        Watcher(client, [str(share.root)], None, share.options, 600, id, id, pytest.fail).run()


def test_the_command_logs_each_change_and_ends_cleanly(firm, share):
    share.write("a.txt")
    command = [sys.executable, "-P", "-m", "privity", "publish", share.root, "--watch", "--json"]
    command += ["--allow", "user:ana", "--tenant", firm.tenant]
    with subprocess.Popen(command, env=firm.deployment.environment, stdout=subprocess.PIPE) as process:
        try:
            lines = ((each["event"], each["document"]) for each in map(json.loads, process.stdout))
            assert ("indexed", "share/a.txt") in lines
            (share / "a.txt").unlink()
            assert ("deleted", "share/a.txt") in lines
            process.send_signal(signal.SIGTERM)
            assert ("stopped", None) in lines and process.wait() == 0
        finally:
            process.kill()
