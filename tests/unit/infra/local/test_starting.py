import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest

from infra.local.stack import LocalStack
from schemas.errors import PrivityError


def test_up_returns_when_the_programs_answer_at_their_priority(bench):
    embedder = bench.program("embedder", nice=5)
    bench.up(embedder)
    assert httpx.get(embedder.ready_url, trust_env=False).status_code == 200
    assert bench.stack.running()
    assert bench.process("embedder").nice() == min(19, os.nice(0) + 5)


def test_a_second_up_keeps_what_runs_and_adds_what_is_missing(bench):
    bench.up()
    bench.up(bench.program("chunker"))
    chunker = bench.process("chunker")
    bench.up(bench.program("chunker"), bench.program("indexer"))
    assert bench.process("chunker") == chunker
    assert bench.stack.processes()["indexer"]


def test_concurrent_ups_start_one_stack(bench):
    def up(_):
        LocalStack(bench.home, bench.cache).up((), [bench.program("chunker")], lambda _: None)

    with ThreadPoolExecutor() as pool:
        list(pool.map(up, range(3)))
    assert bench.events().count("start chunker") == 1


def test_a_failed_start_names_the_part_the_cause_and_the_log_and_leaves_nothing(bench):
    broken = replace(bench.program("indexer"), argv=(sys.executable, "-S", "-c", "import no_such_module"))
    with pytest.raises(PrivityError, match=r"(?s)indexer exited with status 1.*no_such_module") as failure:
        bench.up(bench.program("chunker"), broken)
    assert str(bench.stack.log("indexer")) in str(failure.value)
    assert not bench.stack.down()


def test_a_missing_executable_fails_the_start(bench):
    with pytest.raises(PrivityError, match=r"indexer cannot start.*no-such-program"):
        bench.up(replace(bench.program("indexer"), argv=("no-such-program",)))


def test_a_taken_port_fails_the_start(bench):
    port = bench.stack.port("chunker")
    with socket.create_server(("127.0.0.1", port)), pytest.raises(PrivityError, match=f"{port} is in use"):
        bench.up(bench.program("chunker"))
    assert not bench.stack.running()


def test_an_unknown_server_is_refused(bench):
    with pytest.raises(PrivityError, match="no server postgres"):
        bench.stack.up(["postgres"], [], print)


def test_up_needs_no_cleaning_after_everything_was_killed(bench):
    bench.up(bench.program("chunker"))
    for process in bench.everything():
        process.kill()
    bench.up(bench.program("chunker"))
    assert bench.events().count("ready chunker") == 2


def test_up_replaces_the_orphans_of_a_killed_supervisor(bench):
    bench.up(bench.program("chunker"))
    orphan = bench.process("chunker")
    bench.supervisor().kill()
    bench.up(bench.program("chunker"))
    assert bench.process("chunker") != orphan


def test_up_needs_no_cleaning_after_a_power_cut_emptied_its_files(bench):
    bench.layout.create()
    for name in ("state.json", "plan.json", "holds/old.json"):
        (bench.layout.run / name).touch()
    bench.up(bench.program("chunker"))
    assert bench.stack.running()


def test_up_replaces_a_stack_that_an_earlier_release_started(bench):
    bench.up(bench.program("chunker"))
    old = bench.process("chunker")
    (bench.layout.run / "plan.json").write_text("[]")
    bench.up(bench.program("chunker"))
    assert bench.process("chunker") != old
