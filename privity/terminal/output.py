"""Prints results to standard output, and progress to standard error. Users' text is only ever text."""

import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from processors.audit import csv_export
from processors.audit.findings import Finding

# A document could otherwise move the cursor, retitle the window or reverse a line.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_QUIET_SECONDS = 5
_WIDEST_COLUMN = 60


def without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(text: str = "") -> None:
    print(without_controls(text), flush=True)


def warn(text: str) -> None:
    print(without_controls(text), file=sys.stderr, flush=True)


def show(as_json: bool, value: object, lines: Iterable[str]) -> None:
    if as_json:
        print(json.dumps(value))
    else:
        for line in lines:
            say(line)


def show_table(finding: Finding, as_json: bool, as_csv: bool, when_empty: str) -> None:
    if as_csv and not as_json:
        sys.stdout.buffer.write(csv_export.as_csv(finding.columns, finding.rows()))
    else:
        show(as_json, finding.model_dump(mode="json"), table(finding.columns, finding.rows()) or [when_empty])


def table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Returns aligned lines, without the columns that are empty throughout. A cell cannot start a line of its own."""
    cells = [[" ".join(csv_export.cell_text(cell).split()) for cell in row] for row in rows]
    widths = {
        at: min(max(len(name), *(len(row[at]) for row in cells)), _WIDEST_COLUMN)
        for at, name in enumerate(columns)
        if any(row[at] for row in cells)
    }
    lines = [[name.upper() for name in columns], *cells] if cells else []
    return ["  ".join(line[at].ljust(width) for at, width in widths.items()).rstrip() for line in lines]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Shows a bar on a terminal, and an occasional line in a log."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(label, total=total)
            yield lambda steps: bar.advance(task, steps)
        return
    done, told = 0, time.monotonic()

    def advance(steps: int) -> None:
        nonlocal done, told
        done += steps
        if time.monotonic() - told > _QUIET_SECONDS:
            warn(f"{label}: {done:,} of {total:,}")
            told = time.monotonic()

    yield advance
