"""Runs and watches the worker, so that a file can cost no more than its time and memory."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path

import psutil

from infra.heartbeat import beat
from processors.parsing.errors import ParseError
from processors.parsing.limits import Limits
from processors.parsing.sandbox.protocol import REPLY_JSON, Reply
from schemas.errors import UnavailableError
from schemas.model.text import ParsedText

_ATTEMPTS = 5
_START_SECONDS = 120
_WATCH_SECONDS = 0.1
# All that it is given of the environment: where programs are, and the marks by which the supervisor finds it.
_SYSTEM_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ")
_INHERITED = (*_SYSTEM_VARIABLES, "SUPERVISED_HOME", "SUPERVISED_PART")
_WORKER = (sys.executable, "-P", "-m", "processors.parsing.sandbox.worker")
_HINT = "Split it, or raise the limit."
_NO_START = "The parser's process does not start. Check the installation and the disk."
_CLOSED = "The parser was closed before it finished. The file will be read after a restart."


class Sandbox:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._child: _WorkerProcess | None = None
        self._closing = threading.Event()
        self._busy = threading.Lock()

    def read(self, content: bytes | str, filename: str) -> ParsedText:
        with self._busy:
            # One death says nothing about the file: an operator may have killed the child.
            for _ in range(_ATTEMPTS):
                try:
                    return self._attempt(content, filename)
                except (EOFError, OSError):
                    started = self._child is not None and self._child.ready
                    self._stop()
        if not started:
            raise UnavailableError(_NO_START)
        raise ParseError(
            f"ended the parser {_ATTEMPTS} times in a row. Check that the machine has enough memory, "
            "or save the file again and publish that copy."
        )

    def close(self) -> None:
        self._closing.set()
        with self._busy:
            self._stop()
            self._closing.clear()

    def _attempt(self, content: bytes | str, filename: str) -> ParsedText:
        child = self._child = self._child or _WorkerProcess(self._limits.secrets)
        try:
            reply = self._exchange(child, (content, filename, self._limits.encodings))
        except (ParseError, UnavailableError, KeyboardInterrupt):
            self._stop()
            raise
        # What one large file left behind must not count against the next.
        if child.memory() > self._limits.memory_bytes // 4:
            self._stop()
        if reply.parsed:
            return reply.parsed
        raise UnavailableError(reply.cause) if reply.kind == "unavailable" else ParseError(reply.cause)

    def _exchange(self, child: "_WorkerProcess", request: object) -> Reply:
        limits = self._limits
        child.wait_until_ready()
        child.connection.send(request)
        started, allowed = time.monotonic(), limits.seconds
        while not self._closing.is_set():
            beat()
            if child.connection.poll(min(_WATCH_SECONDS, allowed)):
                reply = child.receive()
                if reply.kind != "scanned page":
                    return reply
                allowed += limits.seconds_per_scanned_page
            if time.monotonic() - started > allowed:
                raise ParseError(f"took longer to read than the time limit of {allowed:g} seconds. {_HINT}")
            # An address-space limit would be simpler, but OCR and LibreOffice reserve far more than they use.
            if child.memory() > limits.memory_bytes:
                raise ParseError(
                    f"needs more than the memory limit of {limits.memory_bytes // 2**20} MiB. {_HINT}"
                )
        raise UnavailableError(_CLOSED)

    def _stop(self) -> None:
        if self._child is not None:
            self._child.stop()
            self._child = None


class _WorkerProcess:
    """Runs a worker in a process group and a temporary folder of its own, which both end with it."""

    def __init__(self, secrets: tuple[Path, ...]) -> None:
        self.ready = False
        self._folder = tempfile.mkdtemp(prefix="privity-parse-")
        self.connection, theirs = Pipe()
        path = [str(Path(__file__).parents[3]), *filter(None, [os.environ.get("PYTHONPATH")])]
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        own = {"HOME": self._folder, "TMPDIR": self._folder, "PYTHONPATH": os.pathsep.join(path)}
        with theirs:
            self._process = subprocess.Popen(
                [*_WORKER, str(theirs.fileno()), self._folder, *secrets],
                env=inherited | own,
                cwd=self._folder,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                # The libraries' warnings quote the document.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )

    def wait_until_ready(self) -> None:
        self.ready = self.ready or (self.connection.poll(_START_SECONDS) and self.receive().kind == "ready")
        if not self.ready:
            raise TimeoutError

    def receive(self) -> Reply:
        try:
            return REPLY_JSON.validate_json(self.connection.recv_bytes())
        except ValueError:
            raise EOFError from None

    def memory(self) -> int:
        total = 0
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            total += worker.memory_info().rss
            # Only LibreOffice writes here, and listing a process's children reads the whole process table.
            if any(Path(self._folder).iterdir()):
                total += sum(process.memory_info().rss for process in worker.children(recursive=True))
        return total

    def stop(self) -> None:
        with self._process, suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self.connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)
