"""Keeps a home's parts running, as a detached process: `python -m infra.local.supervision.supervisor HOME`."""

import os
import signal
import sys
import time
import traceback
from contextlib import suppress
from pathlib import Path

from infra.local import logs
from infra.local.home import Home
from infra.local.supervision import holds
from infra.local.supervision.child import SupervisedProcess
from infra.local.supervision.plan import read_plan
from infra.local.supervision.process_identity import identify_process
from infra.local.supervision.state import State, read_state, write_state
from infra.local.supervision.stopping import stop_parts


class Supervisor:
    def __init__(self, home: Home) -> None:
        self._home = home
        self._children: dict[str, SupervisedProcess] = {}
        self._state = State(supervisor=identify_process(os.getpid()))
        self._stopping = False

    def run(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, self._ask_to_stop)
        try:
            # Once its home is deleted, no command could find this stack to stop it.
            while not self._stopping and self._home.run.exists():
                try:
                    self._tick()
                except OSError:
                    # A full disk must not take the servers down.
                    with suppress(OSError):
                        traceback.print_exc()
                settled = all(part.ready for part in self._state.parts.values())
                time.sleep(0.2 if settled else 0.1)
        finally:
            stop_parts(self._home, self._state.parts)
            for child in self._children.values():
                child.hold(True)
                child.watch()

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    def _tick(self) -> None:
        for part in read_plan(self._home):
            if part.name not in self._children:
                self._children[part.name] = SupervisedProcess(self._home, part)
                self._state.parts[part.name] = self._children[part.name].state
        self._follow_holds()
        for child in self._children.values():
            child.watch()
        for child in self._children.values():
            if child.part.server or self._servers_allow(child):
                child.start_if_due()
        for name in ("supervisor", *self._children):
            logs.trim(self._home.log(name))
        if self._state != read_state(self._home):
            write_state(self._home, self._state)

    def _servers_allow(self, program: SupervisedProcess) -> bool:
        absent = [child for child in self._children.values() if child.part.server and not child.state.ready]
        # A restart does not wait for a server that may stay away: the API has to come back without Milvus.
        return all(program.ever_started and (server.failing or server.state.held) for server in absent)

    def _follow_holds(self) -> None:
        in_force = holds.in_force(self._home)
        for name, child in self._children.items():
            child.hold(any(name in names for names in in_force.values()))
        parts = self._state.parts
        stop_parts(self._home, {name: part for name, part in parts.items() if part.held and part.process})
        self._state.holds = sorted(in_force)


if __name__ == "__main__":
    Supervisor(Home(Path(sys.argv[1]))).run()
