"""Runs as the child process, and reads files one at a time for as long as its parent lives."""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from processors.parsing.errors import ParseError
from processors.parsing.sandbox.landlock import confine
from processors.parsing.sandbox.protocol import REPLY_JSON, Reply
from schemas.errors import UnavailableError


def serve(parent: Connection) -> None:
    # Imported once the process is confined, since that covers only the threads that start afterwards.
    from processors.parsing.dispatch import FileReader

    def send(reply: Reply) -> None:
        parent.send_bytes(REPLY_JSON.dump_json(reply))

    send(Reply("ready"))
    while True:
        content, filename, encodings = parent.recv()
        reader = FileReader(encodings, lambda: send(Reply("scanned page")))
        try:
            send(Reply("parsed", reader.read(content, filename)))
        except ParseError as error:
            send(Reply("refused", cause=str(error)))
        except UnavailableError as error:
            send(Reply("unavailable", cause=str(error)))


def _end_with_parent(folder: str) -> None:
    # The parent holds this pipe and never writes to it, so the read returns however the parent ends.
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    confine(Path(sys.argv[2]), [Path(each) for each in sys.argv[3:]])
    # Old filings open a <font> for each paragraph and never close it.
    sys.setrecursionlimit(50_000)
    watch = threading.Thread(target=_end_with_parent, args=[sys.argv[2]], daemon=True)
    watch.start()
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
    watch.join()
