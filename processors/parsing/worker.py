"""The child process: reads files for its parent, one at a time, for as long as the parent lives."""

import os
import shutil
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from processors.parsing.reading import Reading
from processors.parsing.refusals import RefusalError
from processors.parsing.sandbox import READY, SCANNED_PAGE
from schemas.errors import UnavailableError
from schemas.text import ParsedText


def serve(parent: Connection) -> None:
    parent.send(READY)
    while True:
        parent.send(_answer(parent, *parent.recv()))


def _answer(
    parent: Connection, content: bytes | str, filename: str, encodings: tuple[str, ...]
) -> ParsedText | Exception:
    try:
        return Reading(encodings, lambda: parent.send(SCANNED_PAGE)).read(content, filename)
    except (RefusalError, UnavailableError) as error:
        return error


def _end_with_parent(folder: str) -> None:
    # The parent holds this pipe and never writes to it, so the read returns however the parent ends.
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    # Old filings open a <font> for each paragraph and never close it.
    sys.setrecursionlimit(50_000)
    watch = threading.Thread(target=_end_with_parent, args=[sys.argv[2]], daemon=True)
    watch.start()
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])))
    watch.join()
