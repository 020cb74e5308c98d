"""Brings a home from any condition to the one where the wanted parts are ready."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Mapping

from infra.local import logs
from infra.local.control import roll_call, stop_everything, wait_until_ready
from infra.local.identity import identify
from infra.local.layout import Layout
from infra.local.plan import Part, is_outdated, read_plan, write_plan
from infra.local.state import State, read_state, write_state
from infra.local.stopping import marks
from schemas.errors import PrivityError


def bring_up(
    layout: Layout,
    recipes: Mapping[str, Callable[[], Part]],
    progress: Callable[[str], None],
    unawaited: Collection[str] = (),
) -> None:
    """A recipe sets up a part's files, so it is called only for a part that does not run yet."""
    before = read_state(layout)
    fresh = not before.supervised() or is_outdated(layout)
    if fresh:
        stop_everything(layout)
        before = State()
        # An earlier release kept OpenSearch there, with documents' text that no purge could reach any more.
        if layout.server("lexical").exists():
            shutil.rmtree(layout.server("lexical"))
    plan = [] if fresh else read_plan(layout)
    added = [recipe() for name, recipe in recipes.items() if all(part.name != name for part in plan)]
    try:
        if added:
            progress(f"Starting {', '.join(part.name for part in added)}")
        write_plan(layout, plan + added)
        if fresh:
            _start_supervisor(layout)
        roll_call(layout)
        wait_until_ready(layout, recipes.keys() - unawaited, before, progress)
    except BaseException as error:
        if isinstance(error, PrivityError) and not fresh and not before.supervised():
            # The supervisor that seemed to run was on its way out.
            bring_up(layout, recipes, progress, unawaited)
            return
        # A command that started nothing has no reason to stop a stack that others are using.
        if fresh or added:
            stop_everything(layout)
        raise


def _start_supervisor(layout: Layout) -> None:
    logs.note_start(layout.log("supervisor"))
    with layout.log("supervisor").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "infra.local.supervisor", str(layout.home)],
            env={**os.environ, **marks(layout, "supervisor")},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    write_state(layout, State(supervisor=identify(process.pid)))
    # A caller that outlives the supervisor would otherwise keep it as a zombie.
    threading.Thread(target=process.wait, daemon=True).start()
