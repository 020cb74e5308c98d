"""The wheel, installed outside the checkout, on a stack that is all its own."""

import json
import os
import shutil
import site
import subprocess
import sys
from pathlib import Path

import httpx


def test_the_demo_runs_from_the_wheel_and_serves_the_page_and_the_tools(tmp_path):
    # The dependencies are this environment's, but not the link that makes its checkout importable.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "env"], check=True)
    (packages,) = (tmp_path / "env" / "lib").glob("python*/site-packages")
    (packages / "dependencies.pth").write_text(site.getsitepackages()[0])
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, Path(__file__).parents[2]]
    subprocess.run(build, check=True, capture_output=True)
    subprocess.run([sys.executable, "-m", "zipfile", "-e", *tmp_path.glob("*.whl"), packages], check=True)
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def privity(*arguments, **variables):
        command = [tmp_path / "env" / "bin" / "python", "-P", "-m", "privity", *arguments]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment | variables, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    told = json.loads(privity("demo", "--keep", "--json"))
    try:
        assert [told[step]["status"] for step in ("before", "after", "colleague")] == [
            "answered",
            "not_found",
            "answered",
        ]
        assert told["audit"]["who"]["users"] == ["ana", "ben"] and not told["audit"]["explain"]["allowed"]
        # The servers too are stopped and started here, and keep what they had.
        privity("down", PRIVITY_HOME=told["home"])
        privity("up", PRIVITY_HOME=told["home"])
        assert "4,200,000" in privity("ask", told["question"], "--as", "ben", PRIVITY_HOME=told["home"])
        assert "/page/app.js" in httpx.get(told["api"]).text
        headers = {
            "Authorization": f"Bearer {told['links']['ben'].partition('#token=')[2]}",
            "Accept": "application/json",
        }
        listed = httpx.post(
            f"{told['api']}/mcp", headers=headers, json={"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
        )
        assert "find_documents" in listed.text
    finally:
        privity("down", PRIVITY_HOME=told["home"])
        shutil.rmtree(told["home"])
