"""Every `sh` block of the README and of the users' guides runs, in order, on one stack."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.deployment import Deployment

ROOT = Path(__file__).parents[2]
PAGES = (
    "README.md",
    "docs/asking.md",
    "docs/register.md",
    "docs/reviews.md",
    "docs/in-force.md",
    "docs/publishing.md",
    "docs/audit.md",
    "docs/operations.md",
)


def test_the_manuals_examples_run_and_its_backup_restores(tmp_path):
    shutil.copytree(ROOT / "privity/demo/documents", tmp_path / "privity/demo/documents")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "schemas", tmp_path / "schemas")
    first, second = (
        Deployment(tmp_path / name, {"PRIVITY_NAMESPACE": "privity"}) for name in ("home", "restored")
    )
    environment = first.environment | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = {}
    try:
        for page in PAGES:
            script = "\n".join(re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text()))
            command = ["bash", "-euo", "pipefail", "-c", script]
            done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert script and done.returncode == 0, f"{page}\n{done.stdout}{done.stderr}"
            printed[page] = done.stdout
        assert (
            printed["README.md"].count("£4,200,000") == 1
            and "Nothing in the documents" in printed["README.md"]
        )
        assert "mutual-nda.md" in printed["docs/asking.md"] and "Nothing" not in printed["docs/asking.md"]
        assert "England and Wales" in printed["docs/register.md"] and "read as" in printed["docs/register.md"]
        assert "five years" in printed["docs/in-force.md"] and "amended by" in printed["docs/in-force.md"]
        assert "Both logs are unchanged" in printed["docs/audit.md"]

        shutil.unpack_archive(tmp_path / "backup.tar.gz", second.settings.home, filter="data")
        second.run("up")
        firm = second.firm("default")
        assert "project-heron/share-purchase-agreement.md" in firm.found("ben", "break fee")
        assert firm.found("ana", "break fee", filters={"matters": ["heron"]}) == set()
        (saved,) = [
            each
            for each in second.json("reviews", "list", "--as", "ben")["reviews"]
            if each["name"] == "Heron"
        ]
        rows = second.json("reviews", "show", saved["id"], "--as", "ben")["rows"]
        assert [cell["check"]["state"] for row in rows for cell in row["cells"] if cell["check"]] == [
            "corrected",
            "confirmed",
        ]
        assert "Diligence" in second.run("playbooks", "list", "--as", "ben").stdout
        assert second.json("audit", "verify", tmp_path / "checkpoint.json")["intact"]
    finally:
        first.local.down()
        second.local.down()
