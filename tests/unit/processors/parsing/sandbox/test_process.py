import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from processors.parsing.formats import MAX_FILE_BYTES
from processors.parsing.limits import Limits
from processors.parsing.parser import Parser
from schemas.errors import UnavailableError, UnusableDocumentError

SLOW = b"<p>A clause.</p>" * 60_000


def started_worker(parser):
    before = set(psutil.Process().children())
    parser.parse(b"Term", "a.txt")
    (worker,) = set(psutil.Process().children()) - before
    return worker


def wait_until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def begin_slow_parse(pool, parser, worker):
    idle = worker.cpu_times().user
    result = pool.submit(parser.parse, SLOW, "a.html")
    wait_until(lambda: worker.cpu_times().user > idle)
    return result


def test_an_oversized_file_is_refused(refusal):
    assert "the limit is 256 MiB" in refusal(bytes(MAX_FILE_BYTES + 1), "a.pdf")


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        (Limits(seconds=0.3), "time limit of 0.3 seconds"),
        (Limits(memory_bytes=80 * 2**20), "memory limit of 80 MiB"),
    ],
)
def test_a_file_over_a_cap_is_refused_and_the_next_is_read(limits, cause):
    with closing(Parser(limits)) as parser:
        with pytest.raises(UnusableDocumentError, match=f"big.html .*{cause}"):
            parser.parse(SLOW * 10, "big.html")
        assert parser.parse(b"Term", "a.txt").text == "Term"


def test_one_worker_serves_many_files_and_survives_a_bad_one():
    with closing(Parser()) as parser:
        worker = started_worker(parser)
        with pytest.raises(UnusableDocumentError):
            parser.parse(b"PK\x03\x04", "a.docx")
        assert worker.is_running()
    assert not worker.is_running()


@pytest.mark.parametrize("busy", [False, True])
def test_killing_the_worker_does_not_condemn_the_file(busy):
    with closing(Parser()) as parser, ThreadPoolExecutor() as pool:
        worker = started_worker(parser)
        result = begin_slow_parse(pool, parser, worker) if busy else None
        worker.kill()
        parsed = result.result() if busy else parser.parse(SLOW, "a.html")
        assert parsed.text.count("A clause.") == 60_000


def test_closing_during_a_parse_does_not_condemn_the_file():
    with closing(Parser()) as parser, ThreadPoolExecutor() as pool:
        result = begin_slow_parse(pool, parser, started_worker(parser))
        parser.close()
        with pytest.raises(UnavailableError):
            result.result()


def test_the_worker_and_its_files_end_with_a_killed_parent(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    code = "from processors.parsing.parser import Parser; p = Parser(); p.parse(b'a', 'a'); print(); input()"
    with subprocess.Popen(
        [sys.executable, "-uc", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        parent.stdout.readline()
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()

    def ended():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(ended)
    assert list(tmp_path.iterdir()) == []
