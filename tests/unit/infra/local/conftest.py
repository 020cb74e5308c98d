import sys
import time
from pathlib import Path

import psutil
import pytest

from infra.local.home import Home
from infra.local.stack import LocalStack, Program
from infra.local.supervision.process_identity import find_process
from infra.local.supervision.state import read_state


class Bench:
    """A stack in a fresh home, with stand-ins to run in it."""

    def __init__(self, folder):
        self.home, self.cache = folder / "my home", folder / "my cache"
        self.layout = Home(self.home)
        self.stack = LocalStack(self.home, self.cache)
        self._events = folder / "events"

    def program(self, name, *behaviours, nice=0):
        port = self.stack.port(name)
        argv = (sys.executable, "-S", str(Path(__file__).with_name("stand_in.py")), str(port), *behaviours)
        env = {"NAME": name, "EVENTS": str(self._events)}
        return Program(name, argv, env, f"http://127.0.0.1:{port}/readyz", nice)

    def up(self, *programs):
        self.stack.up((), programs, lambda _: None)

    def events(self):
        return self._events.read_text().splitlines()

    def process(self, name):
        return psutil.Process(self.stack.processes()[name])

    def supervisor(self):
        return find_process(read_state(self.layout).supervisor)

    def everything(self):
        return [self.supervisor(), *self.supervisor().children(recursive=True)]

    def wait_until_replaced(self, name, old):
        self.wait_until(lambda: self.stack.processes()[name] not in (None, old.pid))

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, "The condition never held."
            time.sleep(0.02)


@pytest.fixture
def bench(tmp_path):
    bench = Bench(tmp_path)
    yield bench
    bench.stack.down()
