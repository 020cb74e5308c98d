import re
import shutil
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from infra.local import logs
from infra.local.supervision.process_identity import is_alive
from schemas.errors import PrivityError


def test_a_dead_program_is_restarted_without_its_old_children(bench):
    bench.up(bench.program("chunker", "forks"))
    old = bench.process("chunker")
    children = old.children()
    old.kill()
    bench.wait_until_replaced("chunker", old)
    assert len(children) == 2
    bench.wait_until(lambda: not any(map(is_alive, children)))


def test_restarts_back_off(bench):
    bench.up(bench.program("chunker"))
    for _ in range(2):
        old = bench.process("chunker")
        old.kill()
        bench.wait_until_replaced("chunker", old)
    assert re.findall(r"next try in (\S+) s", bench.stack.log("chunker").read_text()) == ["0.25", "0.5"]


def test_a_briefly_paused_program_is_left_alone(bench):
    bench.up(bench.program("chunker"), bench.program("indexer"))
    paused, witness = bench.process("indexer"), bench.process("chunker")
    paused.suspend()
    witness.kill()
    bench.wait_until_replaced("chunker", witness)
    assert bench.process("indexer") == paused
    assert paused.status() == psutil.STATUS_STOPPED


def test_a_full_log_is_trimmed(bench):
    bench.up(bench.program("chunker"))
    log = bench.stack.log("chunker")
    logs.note(log, "x" * logs.LIMIT)
    bench.wait_until(lambda: log.stat().st_size < logs.LIMIT)
    assert log.with_suffix(".log.1").stat().st_size == logs.LIMIT


def test_the_stack_ends_when_its_home_is_deleted(bench):
    bench.up(bench.program("chunker"))
    everything = bench.everything()
    shutil.rmtree(bench.home)
    bench.wait_until(lambda: not any(map(is_alive, everything)))


def test_stopped_parts_are_down_inside_the_block_and_ready_after_it(bench):
    bench.up(bench.program("chunker"), bench.program("indexer"))
    chunker, indexer = bench.process("chunker"), bench.process("indexer")
    with pytest.raises(ZeroDivisionError), bench.stack.stopped(["indexer"]):
        assert not is_alive(indexer)
        assert bench.stack.processes() == {"chunker": chunker.pid, "indexer": None}
        raise ZeroDivisionError
    assert bench.events().count("ready indexer") == 2


def test_a_part_stays_stopped_until_its_last_holder_leaves(bench):
    bench.up(bench.program("indexer"))
    with bench.stack.stopped(["indexer"]):
        with bench.stack.stopped(["indexer"]):
            pass
        assert bench.stack.processes() == {"indexer": None}
    assert bench.stack.processes()["indexer"]


def test_stopped_parts_come_back_when_the_holder_is_killed(bench):
    bench.up(bench.program("indexer"))
    old = bench.process("indexer")
    script = """
import os, pathlib, sys
from infra.local.stack import LocalStack
with LocalStack(*map(pathlib.Path, sys.argv[1:])).stopped(["indexer"]):
    os.kill(os.getpid(), 9)
"""
    assert subprocess.run([sys.executable, "-c", script, bench.home, bench.cache]).returncode == -9
    bench.wait_until_replaced("indexer", old)


def test_only_a_running_part_can_be_held(bench):
    with pytest.raises(PrivityError, match="not running"), bench.stack.stopped(["indexer"]):
        pass
    bench.up()
    with pytest.raises(PrivityError, match="does not run indexer"), bench.stack.stopped(["indexer"]):
        pass


def test_a_program_that_stays_hung_is_replaced(bench):
    bench.up(replace(bench.program("indexer"), hang_seconds=1))
    hung = bench.process("indexer")
    hung.suspend()
    bench.wait_until_replaced("indexer", hung)
    bench.wait_until(lambda: "it has hung" in bench.stack.log("indexer").read_text())


def test_up_waits_for_a_hung_program_to_be_replaced(bench):
    bench.up(program := replace(bench.program("indexer"), hang_seconds=1))
    hung = bench.process("indexer")
    hung.suspend()
    bench.up(program)
    assert bench.process("indexer") != hung
