import os
import stat
import subprocess
import sys

import pytest

from infra.local import logs
from infra.local.stack import LocalStack
from infra.local.supervision.unprivileged import NOBODY, become_nobody
from schemas.errors import PrivityError


def test_asking_for_addresses_allocates_nothing(bench):
    assert bench.stack.addresses() is None
    assert bench.stack.processes() == {}
    assert not bench.home.exists()


def test_ports_are_remembered(bench):
    port = bench.stack.port("kafka")
    assert LocalStack(bench.home, bench.cache).addresses().kafka == f"127.0.0.1:{port}"


def test_two_homes_share_no_port_even_while_both_are_down(bench, tmp_path):
    other = LocalStack(tmp_path / "other", bench.cache)
    ports = [stack.port(name) for stack in (bench.stack, other) for name in ("api", "kafka", "indexer")]
    assert len(set(ports)) == len(ports)


def test_the_home_is_made_private(bench):
    bench.home.mkdir(mode=0o755)
    bench.stack.port("api")
    assert stat.S_IMODE(bench.home.stat().st_mode) == 0o700


def test_a_shared_folder_is_refused_as_a_home(bench):
    bench.home.mkdir()
    bench.home.chmod(0o1777)
    with pytest.raises(PrivityError, match="shared folder"):
        bench.stack.port("api")
    assert stat.S_IMODE(bench.home.stat().st_mode) == 0o1777


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root changes user.")
def test_nobody_reaches_its_files_under_a_private_folder(tmp_path):
    tmp_path.chmod(0o700)
    (tmp_path / "file").touch()
    script = "import os, sys; print(os.geteuid(), os.access(sys.argv[1], os.R_OK))"
    argv = [sys.executable, "-S", "-c", script, tmp_path / "file"]
    assert subprocess.check_output(argv, preexec_fn=become_nobody, text=True) == f"{NOBODY} True\n"


def test_an_explanation_quotes_the_latest_start_without_stack_frames(tmp_path):
    log = tmp_path / "kafka.log"
    logs.note(log, "ERROR from last week")
    logs.note_start(log)
    logs.note(log, "loading\nERROR disk is full\n\tat kafka.Kafka.main(Kafka.scala:1)\nclosing\nclosed")
    explanation = f"It died.\n  ERROR disk is full\n  closing\n  closed\nThe log is {log}"
    assert logs.explain("It died.", log) == explanation


def test_importing_the_stack_loads_no_heavy_library():
    script = "import sys, infra.local.stack; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"rattler", "httpx", "filelock", "cryptography", "asyncio"} & set(loaded)
