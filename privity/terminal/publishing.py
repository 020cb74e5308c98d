"""Publishes with progress bars, and words the report."""

from collections.abc import Iterator
from pathlib import Path

from privity.client import Client
from privity.publishing.files import find_files
from privity.publishing.publication import Publication, PublishOptions
from privity.publishing.report import Report
from privity.terminal.output import counted, progress


def publish_paths(
    client: Client, paths: list[Path], prefix: str | None, options: PublishOptions, wait: bool
) -> Report:

    found, publication = find_files(paths, prefix), Publication(client, options)
    with progress("Sending", len(found.files)) as advance:
        publication.send(found, advance)
    if wait:
        with progress("Indexing", len(publication.report.having("pending"))) as advance:
            publication.wait(advance)
    return publication.report


def report_problems(report: Report) -> Iterator[str]:
    for outcome in (*report.having("skipped"), *report.having("failed")):
        yield f"{outcome.state.capitalize()} {outcome.path}: {outcome.cause}"
    yield from (f"Note on {each.path}: {notice}" for each in report.files for notice in each.notices)
    yield from report.notes


def summary(report: Report) -> str:
    words = {"indexed": "searchable", "pending": "sent"}
    states = dict.fromkeys(sorted(outcome.state for outcome in report.files))
    parts = [f"{len(report.having(state)):,} {words.get(state, state)}" for state in states]
    return (
        f"{counted(len(report.files), 'file')}: {', '.join(parts)}."
        if parts
        else "There are no files to publish."
    )
