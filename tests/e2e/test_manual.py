"""Every `sh` block of the README and of the users' guides runs, in order, on one stack."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/asking.md", "docs/publishing.md", "docs/audit.md", "docs/operations.md")


def test_the_manuals_examples_run(namespace, tmp_path):
    shutil.copytree(ROOT / "privity/demo/documents", tmp_path / "privity/demo/documents")
    environment = namespace.environment | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = {}
    for page in PAGES:
        script = "\n".join(re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text()))
        done = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert script and done.returncode == 0, f"{page}\n{done.stdout}{done.stderr}"
        printed[page] = done.stdout
    assert (
        printed["README.md"].count("£4,200,000") == 1 and "Nothing in the documents" in printed["README.md"]
    )
    assert "Both logs are unchanged" in printed["docs/audit.md"]
