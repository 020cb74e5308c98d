import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from infra.local.servers.downloads import Downloads
from schemas.errors import PrivityError


def build(workshop):
    (workshop.folder / "result").mkdir()
    (workshop.folder / "result" / "whole").touch()
    return workshop.folder / "result"


def test_a_killed_install_is_started_afresh_and_its_remains_are_removed(tmp_path):
    script = """
import os, pathlib, sys
from infra.local.servers.downloads import Downloads
Downloads(pathlib.Path(sys.argv[1]), print).ensure("thing", "Thing", 1, lambda _: os.kill(os.getpid(), 9))
"""
    subprocess.run([sys.executable, "-c", script, tmp_path])
    assert list(tmp_path.rglob("*.partial-*"))
    assert (Downloads(tmp_path, print).ensure("thing", "Thing", 1, build) / "whole").exists()
    assert not list(tmp_path.rglob("*.partial-*"))


def test_concurrent_installs_download_once(tmp_path):
    other_waits, builds = threading.Event(), []

    def progress(message):
        if message.startswith("Waiting"):
            other_waits.set()

    def slow_build(workshop):
        builds.append(other_waits.wait(60))
        return build(workshop)

    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: Downloads(tmp_path, progress).ensure("thing", "Thing", 1, slow_build), "ab"))
    assert builds == [True]


def test_a_failed_download_names_the_part_the_cause_and_the_log_and_can_be_retried(tmp_path):
    def offline(workshop):
        workshop.run([sys.executable, "-S", "-c", "raise OSError('no route to host')"])

    downloads = Downloads(tmp_path, print)
    with pytest.raises(PrivityError, match=r"(?s)Cannot install Thing.*no route to host.*thing\.log"):
        downloads.ensure("thing", "Thing", 1, offline)
    assert downloads.ensure("thing", "Thing", 1, build).exists()
