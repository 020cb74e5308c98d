"""Brings a home from any condition to the one where the wanted parts are ready."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Collection, Mapping

from infra.local import logs
from infra.local.home import Home
from infra.local.supervision.control import stop_everything, wait_for_supervisor, wait_until_ready
from infra.local.supervision.plan import Part, is_outdated, read_plan, write_plan
from infra.local.supervision.process_identity import identify_process
from infra.local.supervision.state import State, read_state, write_state
from infra.local.supervision.stopping import marker_variables
from schemas.errors import PrivityError


def bring_up(
    home: Home,
    recipes: Mapping[str, Callable[[], Part]],
    progress: Callable[[str], None],
    unawaited: Collection[str] = (),
) -> None:
    """Starts the parts. A recipe sets up a part's files, so it is called only for one that does not run yet."""
    before = read_state(home)
    fresh = not before.supervised() or is_outdated(home)
    if fresh:
        stop_everything(home)
        before = State()
        # An earlier release kept OpenSearch there, with documents' text that no purge could reach any more.
        if home.server("lexical").exists():
            shutil.rmtree(home.server("lexical"))
    plan = [] if fresh else read_plan(home)
    added = [recipe() for name, recipe in recipes.items() if all(part.name != name for part in plan)]
    try:
        if added:
            progress(f"Starting {', '.join(part.name for part in added)}")
        write_plan(home, plan + added)
        if fresh:
            _start_supervisor(home)
        wait_for_supervisor(home)
        wait_until_ready(home, recipes.keys() - unawaited, before, progress)
    except BaseException as error:
        if isinstance(error, PrivityError) and not fresh and not before.supervised():
            # The supervisor that seemed to run was on its way out.
            bring_up(home, recipes, progress, unawaited)
            return
        # A command that started nothing has no reason to stop a stack that others are using.
        if fresh or added:
            stop_everything(home)
        raise


def _start_supervisor(home: Home) -> None:
    logs.note_start(home.log("supervisor"))
    with home.log("supervisor").open("ab") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "infra.local.supervision.supervisor", str(home.path)],
            env={**os.environ, **marker_variables(home, "supervisor")},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    write_state(home, State(supervisor=identify_process(process.pid)))
    # A caller that outlives the supervisor would otherwise keep it as a zombie.
    threading.Thread(target=process.wait, daemon=True).start()
