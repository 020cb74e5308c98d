"""The process that opens strangers' files has no secret, and no way to get one."""

import ctypes
import socket
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from processors.parsing.parser import Parser

TRIES = """
import os, pathlib, socket, sys
from processors.parsing.sandbox.landlock import confine
own, secret, port = pathlib.Path(sys.argv[1]), pathlib.Path(sys.argv[2]), int(sys.argv[3])
if not confine(own, [pathlib.Path("/etc/passwd")]):
    sys.exit("no Landlock")
for name, attempt in {
    "own file": lambda: (own / "a").write_text("a"),
    "library": lambda: __import__("lxml.etree"),
    "read": secret.read_text,
    "write": lambda: secret.write_text("a"),
    "setting among programs": pathlib.Path("/etc/passwd").read_text,
    "parent's environment": pathlib.Path(f"/proc/{os.getppid()}/environ").read_bytes,
    "connect": lambda: socket.create_connection(("127.0.0.1", port)),
    "local socket": lambda: socket.socket(socket.AF_UNIX).connect("server"),
}.items():
    try:
        attempt()
        print(name)
    except PermissionError:
        pass
"""


def test_it_inherits_no_secret(monkeypatch):
    for name in ("PRIVITY_KAFKA_PASSWORD", "AWS_SECRET_ACCESS_KEY", "ANYTHING_ELSE"):
        monkeypatch.setenv(name, "hunter2")
    before = set(psutil.Process().children())
    with closing(Parser()) as parser:
        parser.parse(b"Term", "a.txt")
        (worker,) = set(psutil.Process().children()) - before
        assert "hunter2" not in worker.environ().values()


def test_it_can_reach_nothing_but_programs_and_its_own_folder(tmp_path, monkeypatch):
    (tmp_path / "own").mkdir()
    (tmp_path / "token.key").write_text("secret")
    monkeypatch.chdir(tmp_path)
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.create_server("server", family=socket.AF_UNIX),
    ):
        arguments = [tmp_path / "own", tmp_path / "token.key", str(server.getsockname()[1])]
        done = subprocess.run([sys.executable, "-P", "-c", TRIES, *arguments], capture_output=True, text=True)
    if "no Landlock" in done.stderr:
        pytest.skip("This kernel has no Landlock.")
    landlock = ctypes.CDLL(None).syscall(444, None, 0, 1)
    too_old_for = [name for name, since in (("connect", 4), ("local socket", 9)) if landlock < since]
    assert done.stdout.splitlines() == ["own file", "library", *too_old_for], done.stderr
