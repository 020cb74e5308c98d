"""A command's side of supervision: waiting on the supervisor, and ending it."""

import time
from collections.abc import Callable, Collection, Iterator

from infra.local import holds, logs
from infra.local.identity import find
from infra.local.layout import Layout
from infra.local.plan import read_plan
from infra.local.probes import is_ready
from infra.local.state import State, read_state
from infra.local.stopping import PROGRAM_GRACE, SERVER_GRACE, end, kill_strays, stop_parts
from schemas.errors import PrivityError

# Generous, since a crash is reported at once, and recovering large logs on a busy machine is slow.
PATIENCE = 300.0


def stop_everything(layout: Layout) -> bool:
    supervisor = find(read_state(layout).supervisor)
    if supervisor:
        end([supervisor], grace=PROGRAM_GRACE + SERVER_GRACE + 3)
    # These find something only when the supervisor was killed before it could do its job.
    orphans = stop_parts(layout, read_state(layout).parts)
    strays = kill_strays(layout)
    return supervisor is not None or orphans or strays


def _states(layout: Layout) -> Iterator[State]:
    """The state, again and again, until patience runs out."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        state = read_state(layout)
        if not state.supervised():
            raise PrivityError(logs.explain("The supervisor has stopped.", layout.log("supervisor")))
        yield state
        time.sleep(0.05)


def wait_for(layout: Layout, condition: Callable[[State], bool]) -> State:
    for state in filter(condition, _states(layout)):
        return state
    raise PrivityError(logs.explain("The supervisor does not respond.", layout.log("supervisor")))


def roll_call(layout: Layout) -> None:
    """Wait for the supervisor to answer. One that was just killed still looks alive for a moment."""
    hold = holds.place(layout, ())
    try:
        wait_for(layout, lambda state: hold in state.holds)
    finally:
        holds.lift(layout, hold)


def wait_until_ready(
    layout: Layout, names: Collection[str], before: State, progress: Callable[[str], None]
) -> None:
    """Fails as soon as one of the parts fails. One that already ran `before` may be hung, and may be replaced once."""
    began = time.monotonic()
    allowed = {name: part.failures + part.ready for name, part in before.parts.items()}
    waiting = [part for part in read_plan(layout) if part.name in names]
    for state in _states(layout):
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
    raise PrivityError(logs.explain(f"{late} was not ready after {PATIENCE:.0f} s.", layout.log(late)))
