"""Lets a command wait for the supervisor, and end it."""

import time
from collections.abc import Callable, Collection, Iterator

from infra.local import logs
from infra.local.home import Home
from infra.local.supervision import holds
from infra.local.supervision.plan import read_plan
from infra.local.supervision.probes import is_ready
from infra.local.supervision.process_identity import find_process
from infra.local.supervision.state import State, read_state
from infra.local.supervision.stopping import PROGRAM_GRACE, SERVER_GRACE, kill_strays, stop_parts, terminate
from schemas.errors import PrivityError

# Generous, since a crash is reported at once, and recovering large logs on a busy machine is slow.
TIMEOUT_SECONDS = 300.0


def stop_everything(home: Home) -> bool:
    supervisor = find_process(read_state(home).supervisor)
    if supervisor:
        terminate([supervisor], grace=PROGRAM_GRACE + SERVER_GRACE + 3)
    # These find something only when the supervisor was killed before it could do its job.
    orphans = stop_parts(home, read_state(home).parts)
    strays = kill_strays(home)
    return supervisor is not None or orphans or strays


def _states(home: Home) -> Iterator[State]:
    """Yields the state again and again, until the time is up."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        state = read_state(home)
        if not state.supervised():
            raise PrivityError(logs.explain("The supervisor has stopped.", home.log("supervisor")))
        yield state
        time.sleep(0.05)


def wait_for(home: Home, condition: Callable[[State], bool]) -> State:
    for state in filter(condition, _states(home)):
        return state
    raise PrivityError(logs.explain("The supervisor does not respond.", home.log("supervisor")))


def wait_for_supervisor(home: Home) -> None:
    """Waits for the supervisor to answer. One that was just killed still looks alive for a moment."""
    hold = holds.place(home, ())
    try:
        wait_for(home, lambda state: hold in state.holds)
    finally:
        holds.lift(home, hold)


def wait_until_ready(
    home: Home, names: Collection[str], before: State, progress: Callable[[str], None]
) -> None:
    """Fails as soon as one of the parts fails. One that already ran `before` may be hung, and may be replaced once."""
    began = time.monotonic()
    allowed = {name: part.failures + part.ready for name, part in before.parts.items()}
    waiting = [part for part in read_plan(home) if part.name in names]
    for state in _states(home):
        for name in (name for name in state.parts if name in names):
            if state.parts[name].failures > allowed.get(name, 0):
                raise PrivityError(state.parts[name].last_failure)
        for part in list(waiting):
            # The supervisor probes a process only until its first answer, so ask again now.
            if part.name in state.parts and state.parts[part.name].ready and is_ready(part):
                progress(f"{part.name} is ready ({time.monotonic() - began:.1f} s)")
                waiting.remove(part)
        if not waiting:
            return
    late = waiting[0].name
    raise PrivityError(logs.explain(f"{late} was not ready after {TIMEOUT_SECONDS:.0f} s.", home.log(late)))
