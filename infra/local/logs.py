"""Keeps logs small, and finds the lines in them that explain a failure."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

LIMIT = 10_000_000
_TELLING = re.compile(r"error|exception|fatal|caused by|cannot|failed|denied|in use", re.IGNORECASE)
# Java's stack frames, and the advice that Maven adds to every error.
_NOISE = re.compile(r"\s+(at \S+\(|\.\.\. \d+ more)|\[ERROR]\s*($|To see|Re-run|For more|\[Help)")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_STARTING = "--- starting"


def note(log: Path, message: str) -> None:
    with log.open("a", errors="backslashreplace") as file:
        file.write(f"{message}\n")


def note_start(log: Path) -> None:
    note(log, f"{_STARTING} at {datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}")


def trim(log: Path) -> None:
    """Moves a full log's content to NAME.log.1.

    Processes append straight to their file, so that none blocks or dies on a pipe when the supervisor
    does. They keep it open, so it is copied and emptied, not renamed.
    """
    if log.exists() and log.stat().st_size > LIMIT:
        try:
            log.with_suffix(".log.1").write_bytes(_tail(log, LIMIT))
        finally:
            os.truncate(log, 0)


def explain(what_happened: str, log: Path) -> str:
    """Returns the sentence, then the telling lines since the latest start, then where to read the rest."""
    text = _tail(log, 200_000).decode(errors="replace") if log.exists() else ""
    text = _COLOUR.sub("", text)
    lines = [
        _shorten(line.strip())
        for line in text.rpartition(_STARTING)[2].splitlines()[1 if _STARTING in text else 0 :]
        if line.strip() and not _NOISE.match(line)
    ]
    errors = list(dict.fromkeys(filter(_TELLING.search, lines)))
    # The first error tends to be the cause, and the last lines the verdict.
    shown = dict.fromkeys(errors[:2] + errors[2:][-2:] + lines[-2:])
    return "\n".join([what_happened, *(f"  {line}" for line in shown), f"The log is {log}"])


def _shorten(line: str) -> str:
    # A chain of causes on one line ends with the root cause.
    return line if len(line) <= 500 else f"{line[:250]} ... {line[-250:]}"


def _tail(log: Path, size: int) -> bytes:
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - size))
        return file.read(size)
