"""No request that the OpenAPI file suggests, or a near miss of one, makes the server fail."""

import subprocess
import sys
from pathlib import Path

from tests.support.deployment import ALL_ROLES


def test_fuzzing_finds_no_500(namespace, tmp_path):
    namespace.run("up")
    firm = namespace.firm()
    firm.publish({"0": "1. Rent\nThe rent is due."}, ["everyone"])
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{namespace.url}/openapi.json"]
    command += ["--header", f"Authorization: {firm.headers('ana', ALL_ROLES)['Authorization']}"]
    command += [
        "--checks",
        "not_a_server_error",
        "--phases",
        "coverage,fuzzing",
        "--max-examples",
        "10",
        "--seed",
        "1",
    ]
    command += ["--suppress-health-check", "all", "--request-timeout", "120"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-6000:]
    assert "request failed" not in namespace.local.log("api").read_text()
