"""Syncs again and again: soon after a file changes, and every so often in any case, since shares drop events."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import watchfiles

from privity.client import ApiError, Client, ForbiddenError, InvalidError, UnauthenticatedError
from privity.publishing.files import find_files, is_ignored, is_working_file
from privity.publishing.following import settled
from privity.publishing.options import PublishOptions
from privity.publishing.publication import Publication
from privity.publishing.report import FileOutcome, Report
from privity.publishing.storage import is_url, locate
from schemas.errors import PrivityError, UnavailableError

_TICK_SECONDS = 0.5
_RETRY_SECONDS, _LONGEST_PAUSE_SECONDS = 3, 15
# Passes that find nothing to do take at most a tenth of the time.
_REST_FACTOR = 10


@dataclass
class Watcher:
    client: Client
    paths: Sequence[str]
    prefix: str | None
    options: PublishOptions
    interval: float
    on_pass: Callable[[Report], None]
    # It gets each file that was sent, once that is searchable or has failed.
    on_settled: Callable[[FileOutcome], None]
    on_trouble: Callable[[str], None]
    _pending: dict[str, FileOutcome] = field(default_factory=dict, init=False)

    def run(self, is_stopped: Callable[[], bool] = lambda: False) -> None:
        """Goes on through outages. It raises when the API refuses what it asks, which waiting cannot mend."""
        due, not_before, failures, written = 0.0, 0.0, 0, set[str]()
        with closing(self._changes()) as changes:
            for paths in changes:
                if is_stopped():
                    return
                written |= paths
                try:
                    if (now := time.monotonic()) >= not_before and (written or now >= due):
                        due, failures, written = self._pass(written), 0, set()
                    elif now >= not_before:
                        self._follow()
                except (UnauthenticatedError, ForbiddenError) as error:
                    raise PrivityError(
                        f"{error} Watching has stopped. Start it again with another token."
                    ) from None
                except InvalidError:
                    raise
                except (UnavailableError, ApiError) as error:
                    self.on_trouble(f"{error} Watching goes on, and will catch up.")
                    failures += 1
                    due = not_before = time.monotonic() + min(failures, _LONGEST_PAUSE_SECONDS)

    def _pass(self, written: set[str]) -> float:
        """Returns when the next one is due."""
        self.client.alive()
        began = time.monotonic()
        publication = Publication(self.client, find_files(self.paths, self.prefix), self.options)
        report = publication.report
        try:
            publication.send(lambda _: None, written)
        except (UnavailableError, ApiError):
            # What was done before the outage belongs in the log too.
            if report.deleted or any(each.is_sent for each in report.files):
                self._tell(report)
            raise
        self._tell(report)
        # These were said of the folder as it was then, and must not hold for whatever happens to it later.
        sync = self.options.sync and replace(self.options.sync, confirmed_deletes=0)
        self.options = replace(self.options, replace=False, sync=sync)
        now = time.monotonic()
        if report.having("waiting"):
            return now + min(self.interval, max(_RETRY_SECONDS, now - began))
        is_idle = not (written or report.deleted or any(each.is_sent for each in report.files))
        return now + max(self.interval, _REST_FACTOR * (now - began) * is_idle)

    def _tell(self, report: Report) -> None:
        self._pending |= {str(each.document): each for each in report.files if each.is_sent}
        self.on_pass(report)

    def _follow(self) -> None:
        if self._pending:
            self.client.alive()
        for outcome in settled(self.client, list(self._pending.values())):
            del self._pending[str(outcome.document)]
            self.on_settled(outcome)

    def _changes(self) -> Generator[set[str], None, None]:
        """Yields the paths that have changed, or at each tick none. S3 and a share that is away give only ticks."""
        folders = [locate(path)[1] for path in self.paths if not is_url(path)]
        told = None
        while True:
            stamps = _stamps(folders)
            try:
                yield from _events(folders, stamps)
            except (OSError, RuntimeError) as error:
                # It may last for good, as when the folder holds a name that is not UTF-8.
                if told != (cause := f"Changes cannot be followed ({error})"):
                    self.on_trouble(f"{cause}, so each waits for the next full pass.")
                told = cause
                until = time.monotonic() + self.interval
                while time.monotonic() < until and _stamps(folders) == stamps:
                    yield set()
                    time.sleep(_TICK_SECONDS)


def _events(folders: Sequence[str], stamps: dict[str, tuple[int, int]]) -> Iterator[set[str]]:
    """Ends when a folder is mounted, unmounted or replaced, since a watch stays with the one that it began on."""
    events = watchfiles.watch(
        *stamps,
        watch_filter=None,
        rust_timeout=int(_TICK_SECONDS * 1000),
        yield_on_timeout=True,
        ignore_permission_denied=True,
    )
    with closing(events):
        # What changed before the watch began gave no event, so a pass follows its start.
        next(events, None)
        yield set(folders)
        # watchfiles also fails on a name that is not UTF-8. Starting again brings a pass, which finds the file.
        with suppress(OSError, RuntimeError):
            for changes in events:
                names = ((path, Path(path).name) for _, path in changes)
                yield {path for path, name in names if not (is_ignored(name) or is_working_file(name))}
                if _stamps(folders) != stamps:
                    return


def _stamps(folders: Sequence[str]) -> dict[str, tuple[int, int]]:
    found = {}
    for folder in folders:
        with suppress(OSError):
            status = Path(folder).stat()
            found[folder] = status.st_dev, status.st_ino
    return found
