"""Follows what becomes of the events that were sent."""

import time
from collections.abc import Callable, Iterator, Sequence

from more_itertools import chunked, map_reduce

from privity.client import Client, with_retries
from privity.client.types import Ingest
from privity.publishing.catalog import IDS_A_REQUEST
from privity.publishing.report import FileOutcome, Report

_POLL_SECONDS = 0.25


def ingests(client: Client, documents: Sequence[str]) -> dict[str, list[Ingest]]:
    return dict(map_reduce(with_retries(client.ingest, documents)["events"], lambda event: event["document"]))


def settled(client: Client, pending: Sequence[FileOutcome]) -> Iterator[FileOutcome]:
    """Yields those that are no longer pending. It stops at a stretch that all are, since later ones will be too."""
    for some in chunked(pending, IDS_A_REQUEST):
        known = ingests(client, [str(outcome.document) for outcome in some])
        for outcome in some:
            outcome.settle(known.get(str(outcome.document), []))
        if not (done := [outcome for outcome in some if outcome.state != "pending"]):
            return
        yield from done


def wait_for(client: Client, report: Report, has_permissions: bool, advance: Callable[[int], None]) -> None:
    """Returns when searches show all that the report has."""
    while pending := report.having("pending"):
        for _ in settled(client, pending):
            advance(1)
        time.sleep(_POLL_SECONDS if report.having("pending") else 0)
    removed = [*report.deleted, *(name for outcome in report.files for name in outcome.renamed_from)]
    for names in chunked(removed, IDS_A_REQUEST):
        while any(
            (e[0]["op"], e[0]["state"]) == ("delete", "pending") for e in ingests(client, names).values()
        ):
            time.sleep(_POLL_SECONDS)
    while has_permissions and not with_retries(client.rechecks)["indexed"]:
        time.sleep(_POLL_SECONDS)
