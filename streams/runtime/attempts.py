"""Counts on disk how often a worker died over the same events, since the worker itself cannot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from topics.reader import Record

# High enough that kills for other reasons do not condemn a good event.
_BATCH_DEATHS, _EVENT_DEATHS = 2, 4


class CrashCounter:
    """Keeps files whose length is the number of attempts that began at their offset and never ended."""

    def __init__(self, folder: Path, lane: str) -> None:
        self._folder = folder / lane
        self._folder.mkdir(parents=True, exist_ok=True)

    def suspect(self, records: Sequence[Record]) -> bool:
        left = {path.name for path in self._folder.iterdir()}
        return any(
            self._file(record, "alone").name in left
            or (
                self._file(record, "batch").name in left
                and _deaths(self._file(record, "batch")) >= _BATCH_DEATHS
            )
            for record in (records if left else ())
        )

    def hopeless(self, records: Sequence[Record]) -> bool:
        return len(records) == 1 and _deaths(self._file(records[0], "alone")) >= _EVENT_DEATHS

    @contextmanager
    def making(self, records: Sequence[Record]) -> Iterator[None]:
        for record in {record.partition: record for record in reversed(records)}.values():
            with self._file(record, "alone" if len(records) == 1 else "batch").open("ab") as file:
                file.write(b".")
        try:
            yield
        finally:
            self.forget(records)

    def forget(self, records: Sequence[Record]) -> None:
        done = {self._file(record, kind).name for record in records for kind in ("alone", "batch")}
        for path in self._folder.iterdir():
            if path.name in done:
                path.unlink(missing_ok=True)

    def _file(self, record: Record, kind: str) -> Path:
        return self._folder / f"{record.partition}-{record.offset}.{kind}"


def _deaths(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
