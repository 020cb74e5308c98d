"""An event that kills its worker is told from those around it, and set aside."""

import asyncio
import multiprocessing
import os
from types import SimpleNamespace

from streams.runtime import runner
from streams.runtime.attempts import CrashCounter
from topics.declarations import CHUNKING
from topics.reader import Record

POISON, EVENTS = 2, 5


def work(folder):
    """One life of a worker, from the committed offset to its death or the end of the log. No real event is fatal."""
    committed = folder / "committed"

    def note(line):
        with (folder / "notes").open("a") as notes:
            print(line, file=notes)

    class App:
        rebalancing_count = 0

        def __init__(self, _cluster, _lane, _receive):
            pass

        async def acknowledge(self, offsets):
            committed.write_text(str(offsets[0]))
            if offsets[0] == EVENTS:
                os._exit(0)

    async def handle(records):
        if any(record.offset == POISON for record in records):
            os._exit(9)
        note(f"handled {[record.offset for record in records]}")

    async def add(_lane, record, _cause):
        note(f"buried {record.offset}")

    async def position(_lane):
        return {0: int(committed.read_text())}

    async def live():
        runner.LaneApp = App
        admin, dead_letters = SimpleNamespace(cluster=None, committed=position), SimpleNamespace(add=add)
        lane = runner.LaneRunner(CHUNKING, handle, admin, dead_letters, CrashCounter(folder, "lane"))
        for offset in range(int(committed.read_text()), EVENTS):
            await lane._receive(Record(0, offset, 0, None, None))
        await lane.run()

    asyncio.run(live())


def test_only_the_fatal_event_is_set_aside(tmp_path):
    (tmp_path / "committed").write_text("0")
    ends = []
    while 0 not in ends:
        assert len(ends) < 10
        worker = multiprocessing.get_context("fork").Process(target=work, args=(tmp_path,))
        worker.start()
        worker.join()
        ends.append(worker.exitcode)
    notes = ["handled [0]", "handled [1]", "buried 2", "handled [3]", "handled [4]"]
    assert (tmp_path / "notes").read_text().splitlines() == notes
    assert list((tmp_path / "lane").iterdir()) == []
