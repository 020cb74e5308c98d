"""Starts one part for the supervisor, watches it, and decides when to try again."""

import os
import signal
import subprocess
import threading
import time
from contextlib import suppress

from infra.local import logs
from infra.local.home import Home
from infra.local.ports import is_free
from infra.local.supervision.plan import Part
from infra.local.supervision.probes import is_ready
from infra.local.supervision.process_identity import identify_process
from infra.local.supervision.state import PartState
from infra.local.supervision.stopping import kill_strays, marker_variables
from infra.local.supervision.unprivileged import become_nobody

_FIRST_PAUSE, _LONGEST_PAUSE, _HEALTHY_AFTER = 0.25, 15.0, 30.0


class SupervisedProcess:
    def __init__(self, home: Home, part: Part) -> None:
        self.part = part
        self.state = PartState(server=part.server)
        self.ever_started = self.failing = False
        self._home = home
        self._log = home.log(part.name)
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = self._not_before = 0.0
        self._pause = _FIRST_PAUSE

    def start_if_due(self) -> None:
        if self._process or self.state.held or time.monotonic() < self._not_before:
            return
        self.ever_started, self._started_at = True, time.monotonic()
        logs.note_start(self._log)
        # Otherwise the probe would take the stranger's answer for ours, and Milvus would share the port.
        if taken := [port for port in self.part.ports if not is_free(port)]:
            self._failed(
                f"cannot start: port {taken[0]} is in use. "
                f"Stop what listens there, or change the port in {self._home.ports}"
            )
            return
        try:
            self._process = self._spawn()
        except OSError as error:
            self._failed(f"cannot start: {error}")
        else:
            self.state.process = identify_process(self._process.pid)

    def watch(self) -> None:
        """Notices an exit, and ends a program that has hung."""
        if self._process is None:
            return
        if (code := self._process.poll()) is None:
            if not self.state.ready and is_ready(self.part):
                self.state.ready = True
                if self.part.hang_seconds:
                    threading.Thread(
                        target=self._end_if_hung, args=[self._process, self.part.hang_seconds], daemon=True
                    ).start()
            self.failing = self.failing and not self.state.ready
            return
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        kill_strays(self._home, self.part.name)
        self._process, self.state.process, self.state.ready = None, None, False
        if not self.state.held:
            self._failed(f"exited with status {code}" if code >= 0 else f"was killed by signal {-code}")

    def hold(self, held: bool) -> None:
        if self.state.held and not held:
            self._not_before, self._pause = 0.0, _FIRST_PAUSE
        self.state.held = held

    def _end_if_hung(self, process: subprocess.Popen[bytes], seconds: float) -> None:
        """Runs on a thread, since a busy program may take long to answer."""
        answered = time.monotonic()
        while process.returncode is None:
            if is_ready(self.part, timeout=seconds / 6):
                answered = time.monotonic()
            elif time.monotonic() - answered > seconds:
                process.kill()
                with suppress(OSError):
                    logs.note(self._log, f"--- it has hung for {seconds:g} s, and is replaced")
                return
            time.sleep(seconds / 30)

    def _spawn(self) -> subprocess.Popen[bytes]:
        # Servers need none of the caller's secrets, and must not pick up its JAVA_TOOL_OPTIONS.
        inherited = {} if self.part.server else os.environ
        with self._log.open("ab") as log:
            return subprocess.Popen(
                self.part.argv,
                env={**inherited, **self.part.env, **marker_variables(self._home, self.part.name)},
                cwd=self.part.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                # Not a session: Linux shares the CPU between sessions first, which would cancel `nice`.
                process_group=0,
                preexec_fn=self._lower_privileges,
            )

    def _lower_privileges(self) -> None:
        try:
            os.nice(self.part.nice)
            if self.part.unprivileged:
                become_nobody()
        except OSError as error:
            os.write(2, f"Cannot set the user or the priority: {error}. Run as an ordinary user.\n".encode())
            os._exit(126)

    def _failed(self, how: str) -> None:
        if time.monotonic() - self._started_at > _HEALTHY_AFTER:
            self._pause = _FIRST_PAUSE
        self.failing = True
        self.state.failures += 1
        self.state.last_failure = logs.explain(f"{self.part.name} {how}.", self._log)
        self._not_before = time.monotonic() + self._pause
        logs.note(self._log, f"--- {how}; next try in {self._pause:g} s")
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
