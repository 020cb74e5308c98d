"""Sorts by tenant and folds the same events in each framing, and prints the rates. It needs no server.

python -m benchmarks.sources.framings
"""

import itertools
import json
import random
import time

from benchmarks.view import events
from processors.access.record_tenants import by_tenant
from schemas.events.permissions import PermissionChange
from schemas.events.writer_schemas import WriterSchema
from tests.support.kafka import as_json
from tests.support.sources.framings import translator
from tests.support.sources.registry import our_schema
from tests.support.views import folding
from topics.declarations import PERMISSION_CHANGES
from topics.record import Record

EVENTS = 200_000


def ours(fields: dict) -> bytes:
    return PERMISSION_CHANGES.codec.encode(PermissionChange(**fields))


FRAMINGS = {
    "our framing": ours,
    "JSON": as_json,
    "registry Avro": lambda fields: b"\0\0\0\0\7" + ours(fields)[10:],
}


def main() -> None:
    source = translator(WriterSchema(id="7", texts=[json.dumps(our_schema("permission_change"))]))
    for name, framed in FRAMINGS.items():
        records = []
        for n, each in enumerate(itertools.islice(events(random.Random(0)), EVENTS)):
            value = framed({"event_id": str(n), "tenant": "firm"} | each)
            records.append(Record(0, n, 0, f"firm/{each['target']}".encode(), value, None, source))
        with folding() as log:
            began = time.process_time()
            assert not source.unsettled(records) and by_tenant(records).keys() == {"firm"}
            sorted_at = time.process_time()
            log.fold.apply(records, lambda: EVENTS)
            sorting, folded = sorted_at - began, time.process_time() - sorted_at
            assert {each.status for each in log.view.folded(0, EVENTS)} == {"applied"}
        print(f"{name}: sorts {EVENTS / sorting:,.0f} and folds {EVENTS / folded:,.0f} events a second")


if __name__ == "__main__":
    main()
