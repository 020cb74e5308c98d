import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from infra.local import stack
from infra.local.stack import LocalStack
from infra.local.supervision import stopping
from infra.local.supervision.process_identity import identify_process, is_alive
from infra.local.supervision.starting import bring_up
from infra.local.supervision.state import PartState, State, write_state


def test_down_says_when_nothing_ran_and_creates_no_home(bench):
    assert not bench.stack.down()
    assert not bench.home.exists()


@pytest.mark.parametrize("supervisor", ["running", "paused", "killed"])
def test_down_leaves_no_process_not_even_paused_ones_or_grandchildren(bench, supervisor):
    bench.up(bench.program("chunker", "forks"), bench.program("indexer"))
    everything = bench.everything()
    bench.process("indexer").suspend()
    if supervisor == "paused":
        bench.supervisor().suspend()
    if supervisor == "killed":
        bench.supervisor().kill()
    assert bench.stack.down()
    assert len(everything) == 5
    assert not any(map(is_alive, everything))
    assert "stop chunker" in bench.events()
    assert bench.stack.processes() == {"chunker": None, "indexer": None}
    assert not bench.stack.down()


def test_a_program_that_ignores_the_request_to_stop_is_killed(bench):
    bench.up(bench.program("chunker", "stubborn"))
    stubborn = bench.process("chunker")
    assert stopping.terminate([stubborn], grace=0.05)
    assert not is_alive(stubborn)


def test_programs_start_after_the_servers_and_stop_before_them(bench):
    program = stack._part(bench.program("indexer"))
    server = replace(stack._part(bench.program("vectors")), server=True)
    bring_up(bench.layout, {"indexer": lambda: program, "vectors": lambda: server}, lambda _: None)
    with bench.stack.stopped(["indexer", "vectors"]):
        pass
    bench.stack.down()
    starts = ["start vectors", "ready vectors", "start indexer", "ready indexer"]
    assert bench.events() == 2 * [*starts, "stop indexer", "stop vectors"]


@pytest.mark.parametrize("difference", [{"started": 0.01}, {"boot": "an earlier boot"}])
def test_down_spares_a_stranger_that_has_a_recorded_pid(bench, difference):
    with subprocess.Popen([sys.executable, "-S", "-c", "input()"], stdin=subprocess.PIPE) as stranger:
        former = identify_process(stranger.pid) | difference
        bench.layout.create()
        write_state(bench.layout, State(former, {"kafka": PartState(server=True, process=former)}))
        assert not bench.stack.running()
        assert not bench.stack.down()
        assert stranger.poll() is None
        stranger.kill()


def test_down_in_a_copy_of_a_home_spares_the_original(bench, tmp_path):
    bench.up(bench.program("chunker"))
    shutil.copytree(bench.home, tmp_path / "copy")
    assert not LocalStack(tmp_path / "copy", bench.cache).down()
    assert bench.stack.processes()["chunker"]
