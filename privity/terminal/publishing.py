"""Publishes with progress bars or, while watching, with a log, and words the report."""

import json
import signal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from privity.client import Client
from privity.publishing.files import find_files
from privity.publishing.options import PublishOptions
from privity.publishing.publication import Publication
from privity.publishing.report import FileOutcome, Report
from privity.terminal.output import counted, progress, say


def publish_paths(
    client: Client, paths: Sequence[str | Path], prefix: str | None, options: PublishOptions, wait: bool
) -> Report:
    found = find_files(paths, prefix)
    publication = Publication(client, found, options)
    with progress("Sending", len(found.files)) as advance:
        publication.send(advance)
    if wait:
        with progress("Indexing", len(publication.report.having("pending"))) as advance:
            publication.wait(advance)
    return publication.report


def watch_paths(
    client: Client,
    paths: Sequence[str],
    prefix: str | None,
    options: PublishOptions,
    interval: float,
    as_json: bool,
) -> None:
    """Returns on SIGINT or SIGTERM."""
    from privity.publishing.watching import Watcher

    log = WatchLog(as_json)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        Watcher(client, paths, prefix, options, interval, log.passed, log.settled, log.trouble).run()
    log.write(_Line("stopped"))


def report_problems(report: Report) -> Iterator[str]:
    for outcome in (*report.having("skipped"), *report.having("waiting"), *report.having("failed")):
        yield f"{outcome.state.capitalize()} {outcome.path}: {outcome.cause}"
    yield from (f"Note on {each.path}: {notice}" for each in report.files for notice in each.notices)
    yield from report.notes
    yield from (f"Deleted {name}, whose file is gone." for name in report.deleted)
    yield from report.not_deleted


def summary(report: Report) -> str:
    words = {"indexed": "searchable", "pending": "sent"}
    states = sorted({outcome.state for outcome in report.files})
    parts = [f"{len(report.having(state)):,} {words.get(state, state)}" for state in states]
    files = (
        f"{counted(len(report.files), 'file')}: {', '.join(parts)}."
        if parts
        else "There are no files to publish."
    )
    return f"{files} {counted(len(report.deleted), 'document')} deleted." if report.deleted else files


class _Line(NamedTuple):
    event: str
    document: str | None = None
    path: str | None = None
    detail: str | None = None


class WatchLog:
    """Writes a line for each thing that happens. What lasts, such as a file that fails, is said once."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._lasting: set[_Line] = set()
        self._troubles: set[str] = set()
        self._is_in_step = False

    def passed(self, report: Report) -> None:
        done = [_about(each, "sent") for each in report.files if each.is_sent]
        done += (_Line("deleted", name) for name in report.deleted)
        lasting = [_about(each, each.state) for each in report.having("skipped", "waiting", "failed")]
        lasting += (_Line("note", detail=note) for note in report.notes)
        lasting += (_Line("not_deleted", detail=cause) for cause in report.not_deleted)
        for line in (*done, *(each for each in lasting if each not in self._lasting)):
            self.write(line)
        if done or not self._is_in_step or self._lasting.difference(lasting):
            self.write(_Line("synced", detail=summary(report)))
        self._lasting, self._is_in_step = set(lasting), True

    def settled(self, outcome: FileOutcome) -> None:
        self.write(_about(outcome, outcome.state))
        for notice in outcome.notices:
            self.write(_Line("note", outcome.document, outcome.path, notice))

    def trouble(self, cause: str) -> None:
        if self._is_in_step or cause not in self._troubles:
            self.write(_Line("error", detail=cause))
        self._troubles, self._is_in_step = {cause} if self._is_in_step else {cause, *self._troubles}, False

    def write(self, line: _Line) -> None:
        time = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        words = ": ".join(filter(None, (line.document or line.path, line.detail)))
        # A file's name may hold a line break, and must not pass for a line of the log.
        text = " ".join(f"{time} {line.event} {words}".splitlines()).rstrip()
        say(json.dumps({"time": time} | line._asdict()) if self._as_json else text)


def _about(outcome: FileOutcome, event: str) -> _Line:
    return _Line(event, outcome.document, outcome.path, outcome.cause)
