"""Runs tokenised texts through a session, in the way that suits its device."""

import os
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from infra.models.sessions import CUDA, open_session
from infra.models.source import Device

Floats = NDArray[np.float32]
# Takes a batch's output and its attention mask to one row for each text.
Reduce = Callable[[Floats, NDArray[np.int64]], Floats]

_BATCH_TOKENS = 8192


class Runner(ABC):
    def __init__(self, session: Any, pad_id: int, reduce: Reduce) -> None:
        self._session = session
        self._pad_id = pad_id
        self._reduce = reduce
        self._inputs = [value.name for value in session.get_inputs()]
        self._output = session.get_outputs()[0].name

    @abstractmethod
    def run(self, encodings: Sequence[Encoding]) -> Floats:
        """Returns one row for each of the encodings, in their order. There must be at least one."""

    def _run_together(self, encodings: Sequence[Encoding]) -> Floats:
        ids = np.full((len(encodings), max(map(len, encodings))), self._pad_id, np.int64)
        types, mask = np.zeros_like(ids), np.zeros_like(ids)
        for row, encoding in enumerate(encodings):
            ids[row, : len(encoding)] = encoding.ids
            types[row, : len(encoding)] = encoding.type_ids
            mask[row, : len(encoding)] = 1
        feed = {"input_ids": ids, "token_type_ids": types, "attention_mask": mask}
        [output] = self._session.run([self._output], {name: feed[name] for name in self._inputs})
        return self._reduce(output, mask)


class SingleTextRunner(Runner):
    """Takes one text a run, since int8 scales are chosen for each run and would tie a text to its batch."""

    def __init__(self, session: Any, pad_id: int, reduce: Reduce, threads: int) -> None:
        super().__init__(session, pad_id, reduce)
        self._pool = ThreadPoolExecutor(threads, thread_name_prefix="model")

    def run(self, encodings: Sequence[Encoding]) -> Floats:
        if len(encodings) == 1:
            # A query does not queue behind another caller's passages.
            return self._run_together(encodings)
        return np.concatenate(list(self._pool.map(self._run_together, ([one] for one in encodings))))


class PaddedRunner(Runner):
    """Runs the float graph on batches of texts of similar length."""

    def __init__(self, session: Any, pad_id: int, reduce: Reduce) -> None:
        super().__init__(session, pad_id, reduce)
        # One batch at a time bounds the GPU's memory, however many callers there are.
        self._turn = threading.Lock()
        self._waiting: deque[tuple[Sequence[Encoding], Future[Floats]]] = deque()

    def run(self, encodings: Sequence[Encoding]) -> Floats:
        mine: Future[Floats] = Future()
        self._waiting.append((encodings, mine))
        with self._turn:
            # Whoever gets the turn also runs the texts of all who queued meanwhile.
            callers = [self._waiting.popleft() for _ in range(len(self._waiting))]
            try:
                rows = (
                    self._run_sorted([each for some, _ in callers for each in some])
                    if callers
                    else np.empty(0, np.float32)
                )
                for some, result in callers:
                    result.set_result(rows[: len(some)])
                    rows = rows[len(some) :]
            except Exception as error:
                for _, result in callers:
                    result.set_exception(error)
        return mine.result()

    def _run_sorted(self, encodings: Sequence[Encoding]) -> Floats:
        order = np.argsort([-len(encoding) for encoding in encodings], kind="stable")
        rows = [self._run_together(batch) for batch in _batches([encodings[position] for position in order])]
        return np.concatenate(rows)[np.argsort(order)]


def open_runner(folder: Path, pad_id: int, reduce: Reduce, device: Device, threads: int | None) -> Runner:
    session = open_session(folder, device)
    if CUDA in session.get_providers():
        return PaddedRunner(session, pad_id, reduce)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return SingleTextRunner(session, pad_id, reduce, threads or cores or 1)


def _batches(longest_first: list[Encoding]) -> Iterator[list[Encoding]]:
    start = 0
    while start < len(longest_first):
        size = max(1, _BATCH_TOKENS // len(longest_first[start]))
        yield longest_first[start : start + size]
        start += size
