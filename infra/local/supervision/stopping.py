"""Finds every process of a part, whoever its parent is by now, and ends it."""

import os
import signal
import time
from collections.abc import Collection, Mapping
from contextlib import suppress

import psutil

from infra.local.home import Home
from infra.local.supervision.process_identity import find_process, is_alive
from infra.local.supervision.state import PartState

# Every process inherits these, which finds one that left its process group or was never recorded.
# They do not begin with PRIVITY_, since an unknown setting is an error.
_HOME, _PART = "SUPERVISED_HOME", "SUPERVISED_PART"
PROGRAM_GRACE, SERVER_GRACE = 4.0, 10.0


def marker_variables(home: Home, name: str) -> dict[str, str]:
    return {_HOME: str(home.path), _PART: name}


def stop_parts(home: Home, parts: Mapping[str, PartState]) -> bool:
    """Stops the programs first, so that they can still commit their work. Returns whether anything ran."""
    stopped = False
    for servers, grace in ((False, PROGRAM_GRACE), (True, SERVER_GRACE)):
        chosen = {name: part for name, part in parts.items() if part.server == servers}
        # Looking again catches what was forked while the others were ending.
        while chosen and (family := _family(home, chosen)):
            stopped = True
            if not terminate(family, grace):
                break
            grace = 0
    return stopped


def kill_strays(home: Home, name: str | None = None) -> bool:
    """Kills whatever carries the marker variables of that part, or of any part of this home."""
    strays = _with_relatives(_marked(home, None if name is None else [name]))
    terminate(strays, grace=0)
    return bool(strays)


def terminate(processes: Collection[psutil.Process], grace: float) -> bool:
    """Sends SIGTERM and then SIGKILL, and returns whether all have ended."""
    # A paused process handles SIGTERM only once it is continued.
    for signals, timeout in (((signal.SIGTERM, signal.SIGCONT), grace), ((signal.SIGKILL,), 10.0)):
        for process in processes:
            for number in signals:
                with suppress(psutil.Error):
                    process.send_signal(number)
        deadline = time.monotonic() + timeout
        while (processes := list(filter(is_alive, processes))) and time.monotonic() < deadline:
            time.sleep(0.02)
    return not processes


def _family(home: Home, parts: Mapping[str, PartState]) -> set[psutil.Process]:
    recorded = {process for part in parts.values() if (process := find_process(part.process))}
    return _with_relatives(recorded | _marked(home, parts))


def _marked(home: Home, names: Collection[str] | None) -> set[psutil.Process]:
    marked = set()
    for pid in psutil.pids():
        with suppress(psutil.Error, OSError):
            process = psutil.Process(pid)
            env = process.environ()
            if env.get(_HOME) == str(home.path) and (names is None or env.get(_PART) in names):
                marked.add(process)
    return marked


def _with_relatives(processes: set[psutil.Process]) -> set[psutil.Process]:
    """Returns the processes with their descendants, and the members of the process groups that they lead."""
    family = set(processes)
    leaders = {process.pid for process in processes}
    for process in processes:
        with suppress(psutil.Error):
            family.update(process.children(recursive=True))
    for pid in psutil.pids() if leaders else ():
        with suppress(psutil.Error, OSError):
            if os.getpgid(pid) in leaders:
                family.add(psutil.Process(pid))
    return {process for process in family if process.pid != os.getpid() and is_alive(process)}
