"""Every `sh` block of the README and of the users' guides runs, in order, on one stack."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.deployment import Deployment
from tests.support.folders import minio
from tests.support.scripted import serving
from tests.support.sources.registry import SchemaRegistry

ROOT = Path(__file__).parents[2]
PAGES = (
    "README.md",
    "docs/asking.md",
    "docs/register.md",
    "docs/reviews.md",
    "docs/in-force.md",
    "docs/publishing.md",
    "docs/folders.md",
    "docs/scim.md",
    "docs/records.md",
    "docs/audit.md",
    "docs/operations.md",
)


FILL_BUCKET = """
import fsspec
files = fsspec.filesystem("s3")
files.mkdir("firm")
files.pipe("firm/handbook/parking.txt", b"Bicycles are parked in the courtyard.")
"""


@pytest.fixture
def sources(tmp_path_factory):
    """The variables that reach a firm's bucket and its schema registry."""
    with minio.running(tmp_path_factory.mktemp("s3")) as s3, serving(SchemaRegistry(login=None)) as registry:
        subprocess.run([sys.executable, "-c", FILL_BUCKET], env=os.environ | s3, check=True)
        yield s3 | {"PRIVITY_SCHEMA_REGISTRY": registry.url}


def test_the_manuals_examples_run_and_its_backup_restores(tmp_path, sources):
    shutil.copytree(ROOT / "privity/demo/documents", tmp_path / "privity/demo/documents")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(ROOT / "schemas", tmp_path / "schemas")
    first, second = (
        Deployment(tmp_path / name, {"PRIVITY_NAMESPACE": "privity"}) for name in ("home", "restored")
    )
    environment = (
        first.environment | sources | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    )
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
        assert "Nothing in the documents" in printed["docs/publishing.md"]
        assert "Return-or-destroy" in printed["docs/records.md"]
        assert "Both logs are unchanged" in printed["docs/audit.md"]

        shutil.unpack_archive(tmp_path / "backup.tar.gz", second.settings.home, filter="data")
        second.run("up")
        firm = second.firm("default")
        assert "project-heron/share-purchase-agreement.md" in firm.found("ben", "break fee")
        assert firm.found("ana", "break fee", filters={"matters": ["heron"]}) == set()
        assert "handbook/parking.txt" in firm.found("ben", "bicycles")
        assert "clients/plover/lease.txt" in firm.found("ben", "Kestrel") - firm.found("ana", "Kestrel")
        assert "policies/visitors.txt" in firm.found("ana", "visitor logs")
        assert firm.found("dee", "bicycles") == set()
        # The restored home has no registry to ask.
        assert set(second.json("audit", "who", "memo.txt")["users"]) == {"ben", "eve", "fay"}
        assert "user:gus" in second.run("audit", "log", "--target", "matter:heron").stdout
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
