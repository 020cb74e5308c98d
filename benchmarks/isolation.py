"""What one tenant's heavy work costs another's searches, and how long an audit of a long log takes.

python -m benchmarks.isolation FOLDER [revoke] [kafka] [http] [audit]

The stack holds the data set of FOLDER, which the searches go to. The heavy work is in tenants of its own.
"""

import itertools
import multiprocessing
import random
import subprocess
import sys
import time
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from confluent_kafka import Producer

from benchmarks.support.corpus import administrator, change, labels, publish, settle
from benchmarks.support.timing import load, reader, summary, timed
from infra.settings import load_settings
from privity.client import connect, with_retries
from privity.wiring.connections import Connections
from schemas.errors import UnavailableError
from schemas.events.permissions import PermissionChange
from topics.declarations import PERMISSION_CHANGES

MATTER, BURST, USERS, GROUPS, MATTERS = 20_000, 280_000, 20_000, 500, 2000
RATE, SLICE_SECONDS = 3, 15
# One burst through Kafka is over too soon for its p95 to be steady.
KAFKA_BURSTS = 4
# Each slice has other arrivals, or every burst would begin on the same ones.
SEEDS = itertools.count(1)


def history(count: int) -> Iterator[dict]:
    """A firm's permissions, loaded at once. User 0 is in a group that reads a tenth of the matters."""
    rng = random.Random(0)
    yield {"op": "grant", "target": "document:handbook", "principals": ["everyone"]}
    for user in range(USERS):
        yield {"op": "add_member", "target": f"group:{user % GROUPS}", "principals": [f"user:{user}"]}
    for matter in range(MATTERS):
        groups = [0 if matter % 10 == 0 else rng.randrange(GROUPS), rng.randrange(GROUPS)]
        yield {
            "op": "grant",
            "target": f"matter:{matter}",
            "principals": [f"group:{each}" for each in groups],
        }
    for _ in range(count - USERS - MATTERS - 1):
        target, user = f"document:{rng.randrange(count // 2)}", [f"user:{rng.randrange(USERS)}"]
        op = rng.choice(["move", "move", "move", "grant", "grant", "revoke", "deny"])
        yield {"op": op, "target": target} | (
            {"matter": str(rng.randrange(MATTERS))} if op == "move" else {"principals": user}
        )


def through_kafka(tenant: str, count: int, begin: Callable[[], None]) -> None:
    """They are encoded first, so that they arrive as fast as Kafka takes them."""
    cluster = Connections(load_settings(), 60).cluster
    events = (
        PermissionChange(event_id=str(n), tenant=tenant, **each) for n, each in enumerate(history(count))
    )
    messages = [(PERMISSION_CHANGES.codec.encode(event), event.key) for event in events]
    producer = Producer(
        cluster.client_config() | {"queue.buffering.max.messages": count, "enable.idempotence": True}
    )
    begin()
    for message in messages:
        producer.produce(cluster.topic(PERMISSION_CHANGES), *message)
    producer.flush()
    until_readable(tenant)


def through_http(tenant: str, count: int, begin: Callable[[], None]) -> None:
    events = history(count)
    with administrator(tenant) as admin:
        begin()
        while batch := list(itertools.islice(events, 10_000)):
            change(admin, batch)
    until_readable(tenant)


def revoke(tenant: str, begin: Callable[[], None]) -> None:
    with administrator(tenant) as admin:
        begin()
        seconds = timed(
            lambda: change(admin, [{"op": "revoke", "target": "matter:big", "principals": ["user:ana"]}])
        )
        print(f"   the revoke returned in {seconds:.2f} s")
    settle()


def until_readable(tenant: str) -> None:
    with reader("0", tenant) as client:
        while True:
            try:
                client.me()
            except UnavailableError:
                continue
            return


def beside(name: str, work: Callable[..., None], searches: list[dict]) -> None:
    """Searches for as long as the work takes, which runs in a process of its own."""
    context = multiprocessing.get_context("spawn")
    start, ended = context.Barrier(2), context.Value("d")
    process = context.Process(target=_timed_work, args=(work, start, ended))
    process.start()
    start.wait()
    began, replies = time.time(), []
    while process.is_alive():
        # The searching tenant has changes of its own, which its next search must wait for.
        with administrator() as admin:
            change(
                admin,
                [{"op": "add_member", "target": "group:joiners", "principals": [f"user:{len(replies)}"]}],
            )
        replies += load("/v1/search", searches[len(replies) :] or searches, RATE, SLICE_SECONDS, next(SEEDS))
    print(f"{name}, {ended.value - began:.0f} s: {summary(replies)}")
    print(f"   the stages caught up {timed(settle):.0f} s later")


def _timed_work(work: Callable[..., None], start, ended) -> None:
    work(begin=start.wait)
    ended.value = time.time()


def fill_matter(tenant: str) -> None:
    with administrator(tenant) as admin:
        change(admin, [{"op": "grant", "target": "matter:big", "principals": ["user:ana", "user:ben"]}])
        if admin.ingest([str(MATTER - 1)])["events"]:
            settle()
            return
        for start in range(0, MATTER, 10_000):
            change(
                admin,
                [
                    {"op": "move", "target": f"document:{n}", "matter": "big"}
                    for n in range(start, start + 10_000)
                ],
            )
        publish(admin, {str(n): f"Letter {n} of the matter." for n in range(MATTER)}, allow=())
    settle()


def audits(tenant: str) -> None:
    questions = [
        ("who", {"document": "7"}),
        ("who", {"document": "7", "from_": "0"}),
        ("who", {"document": "handbook"}),
        ("explain", {"document": "7", "user": "7"}),
        ("access", {"user": "7"}),
        ("access", {"user": "0"}),
        ("log", {"target": "document:7"}),
        ("log", {"principal": "user:7"}),
        ("disclosures", {"user": "7"}),
    ]
    with connect(load_settings(), tenant, ["auditor"]) as auditor:
        with_retries(auditor.me)
        for tool, fields in questions:
            positional = ("document", "user") if tool in ("who", "explain", "access") else ()
            arguments = [
                value if name in positional else f"--{name.rstrip('_')}={value}"
                for name, value in fields.items()
            ]
            command = [sys.executable, "-m", "privity", "audit", tool, *arguments, "--tenant", tenant]
            over_http = timed(partial(getattr(auditor, f"audit_{tool}"), **fields))
            began, lines = time.perf_counter(), subprocess.check_output(command).count(b"\n")
            times = f"HTTP {over_http:.2f} s, command {time.perf_counter() - began:.2f} s"
            print(f"audit {tool} {' '.join(arguments)}: {times}, {lines:,} lines")


def main(folder: Path, parts: list[str]) -> None:
    searches = [{"query": each.question} for each in labels(folder, 1000)]
    load("/v1/search", searches, RATE, SLICE_SECONDS)
    print(f"idle: {summary(load('/v1/search', searches, RATE, 8 * SLICE_SECONDS))}")
    if "revoke" in parts:
        fill_matter(tenant := "large-matter")
        beside(f"a revoke on {MATTER:,} documents", partial(revoke, tenant), searches)
    for name, send, bursts in (("kafka", through_kafka, KAFKA_BURSTS), ("http", through_http, 1)):
        for _ in range(bursts if name in parts else 0):
            beside(f"{BURST:,} events through {name}", partial(send, uuid.uuid4().hex, BURST), searches)
    if "audit" in parts:
        through_kafka(tenant := uuid.uuid4().hex, 320_000, lambda: None)
        settle()
        audits(tenant)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or ["revoke", "kafka", "http", "audit"])
