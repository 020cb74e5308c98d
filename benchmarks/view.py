"""Folds a log of a million documents and 20,000 users, and gates 100 candidates. It needs no server.

python -m benchmarks.view
"""

import itertools
import random
import resource
import time
from collections.abc import Iterator

from benchmarks.support.timing import percentiles, timed
from processors.access.following.fold import ViewWriter
from schemas.events.permissions import PermissionChange
from tests.support.views import folding
from topics.declarations import PERMISSION_CHANGES
from topics.reader import Record

DOCUMENTS, USERS, GROUPS, MATTERS = 1_000_000, 20_000, 2000, 20_000


def events(rng: random.Random) -> Iterator[dict]:
    for user in range(USERS):
        for group in rng.sample(range(GROUPS), 5):
            yield {"op": "add_member", "target": f"group:{group}", "principals": [f"user:{user}"]}
    for matter in range(MATTERS):
        yield {
            "op": "grant",
            "target": f"matter:{matter}",
            "principals": [f"group:{g}" for g in rng.sample(range(GROUPS), 3)],
        }
        if matter % 10 == 0:
            yield {"op": "deny", "target": f"matter:{matter}", "principals": [f"user:{rng.randrange(USERS)}"]}
    for document in rng.sample(range(DOCUMENTS), DOCUMENTS):
        yield {"op": "move", "target": f"document:{document}", "matter": str(rng.randrange(MATTERS))}
        if document % 4 == 0:
            yield {
                "op": "grant",
                "target": f"document:{document}",
                "principals": [f"user:{rng.randrange(USERS)}"],
            }


def main() -> None:
    rng, spent = random.Random(0), 0.0
    encoded = (
        PERMISSION_CHANGES.codec.encode(PermissionChange(event_id=str(n), **each))
        for n, each in enumerate(events(rng))
    )
    records = (Record(0, offset, 0, None, value) for offset, value in enumerate(encoded))
    with folding() as log:
        fold = ViewWriter(log.view)
        while batch := list(itertools.islice(records, 20_000)):
            began = time.perf_counter()
            fold.apply(batch, lambda: batch[-1].offset + 1)
            spent += time.perf_counter() - began
        memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        size = log.view.path.stat().st_size / 2**20
        print(f"{log.view.position:,} events at {log.view.position / spent:,.0f} a second")
        print(f"{memory:.0f} MB of memory, {size:.0f} MB of disk")
        times = []
        for _ in range(1000):
            clearance = log.clearance(str(rng.randrange(USERS)))
            candidates = [("default", str(each)) for each in rng.sample(range(DOCUMENTS), 100)]
            times.append(timed(lambda: log.gate.admitted(clearance, candidates)))  # noqa: B023
        print(f"gating 100 candidates: {percentiles(times)}")


if __name__ == "__main__":
    main()
