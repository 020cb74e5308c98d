"""A command's exit status is its own, whatever a library's threads do while Python shuts down."""

import os
import subprocess
import sys


def test_a_crash_during_shutdown_cannot_reach_a_command(tmp_path):
    """The crash in gRPC's and librdkafka's threads is rare, so an exit handler stands in for it."""
    script = "import atexit, os; atexit.register(os.kill, os.getpid(), 11); from privity.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "down", "--json"],
        env=os.environ | {"PRIVITY_HOME": str(tmp_path)},
        capture_output=True,
    )
    assert (done.returncode, done.stdout) == (0, b'{"stopped": false}\n')
