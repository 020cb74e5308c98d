"""While permissions change and parts fail, every reply of two replicas is checked against the log."""

import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

import httpx
import pytest

from tests.support import without_barrier
from tests.support.deployment import until
from tests.support.histories import DOCUMENTS, USERS, Oracle
from tests.support.kafka import Outsider
from topics.declarations import PERMISSION_CHANGES
from topics.reader import read_range

_WRITERS = 2
TEXTS = {name: f"The settlement of case {name} is secret-{name} euros." for name in DOCUMENTS}
CHANGES = [
    *(
        (op, target, who)
        for op in ("grant", "grant", "revoke", "deny", "undeny", "undeny")
        for target in ("document:d1", "document:d2", "matter:m")
        for who in ("user:ana", "user:ben", "group:g")
    ),
    *((op, "group:g", f"user:{user}") for op in ("add_member", "remove_member") for user in USERS),
    *((op, f"user:{user}") for op in ("suspend", "reinstate", "reinstate") for user in USERS),
]


@dataclass(frozen=True)
class Read:
    user: str
    # Those of the log that the reply may have been made under.
    offsets: range
    disclosed: frozenset


class Traffic:
    def __init__(self, firms):
        self.firms, self.reads, self._lock = firms, [], threading.Lock()
        self.acknowledged = firms[0].change("reinstate", "user:ana")["offset"]
        self.writes, self.stopping = 0, threading.Event()

    def write(self, seed):
        rng, outsider = random.Random(seed), Outsider(self.firms[0].deployment)
        while not self.stopping.wait(0.02):
            offset = outsider.change(self.firms[0].tenant, *rng.choice(CHANGES))
            with self._lock:
                self.acknowledged, self.writes = max(self.acknowledged, offset), self.writes + 1

    def read(self, seed):
        rng = random.Random(seed)
        while not self.stopping.is_set():
            firm, user, acknowledged = rng.choice(self.firms), rng.choice(USERS), self.acknowledged
            method, path, body = rng.choice(
                [
                    ("POST", "/v1/search", {"query": "settlement", "rerank": False}),
                    ("POST", "/v1/ask", {"question": "How much is the settlement?"}),
                    ("GET", f"/v1/documents/{rng.choice(DOCUMENTS)}", None),
                ]
            )
            with suppress(httpx.TransportError):
                reply = firm.request(method, path, user, json=body)
                assert reply.status_code in (200, 404, 503), reply.text
                disclosed = frozenset(name for name in DOCUMENTS if f"secret-{name}" in reply.text)
                # Each writer may have one event in the log that it has yet to hear of.
                first = last = reply.json().get("permissions_offset")
                if first is None:
                    first, last = acknowledged, self.acknowledged + _WRITERS
                self.reads.append(Read(user, range(max(first, acknowledged), last + 1), disclosed))

    def run(self, meanwhile):
        with ThreadPoolExecutor(5) as pool:
            work = [
                pool.submit(each, seed) for seed, each in enumerate([self.write] * _WRITERS + [self.read] * 3)
            ]
            try:
                meanwhile()
            finally:
                self.stopping.set()
            for each in work:
                each.result()

    def pass_by(self, reads):
        target = len(self.reads) + reads
        until(lambda: len(self.reads) >= target)


def leaks(firm, reads):
    """The reads that no state of the log between their start and their end allows."""

    async def log(connections):
        end = (await connections.admin.ends(PERMISSION_CHANGES))[0]
        return list(read_range(connections.cluster, PERMISSION_CHANGES, 0, 0, end))

    oracle, admitted = Oracle(), {}
    for record in firm.deployment.operate(log):
        if (record.key or b"").startswith(f"{firm.tenant}/".encode()):
            oracle.apply(PERMISSION_CHANGES.codec.decode(record.value).model_dump())
            admitted[record.offset] = {
                user: {d for d in DOCUMENTS if oracle.reads(user, d)} for user in USERS
            }
    return [
        read
        for read in reads
        if read.disclosed
        and not any(read.disclosed <= admitted[at][read.user] for at in read.offsets if at in admitted)
    ]


@pytest.fixture
def firm(firm):
    firm.change("move", "document:d1", matter="m")
    firm.publish(TEXTS, ["group:g", "user:ana"])
    return firm


def test_no_reply_discloses_what_the_log_forbids_whatever_fails(firm, stack, breakable_servers):
    with stack.process("second", "serve") as (url, second):
        traffic = Traffic([firm, stack.firm(firm.tenant, url)])

        def faults():
            for part in ("indexer", "access"):
                with stack.paused(part):
                    traffic.pass_by(60)
            second.send_signal(signal.SIGSTOP)
            written = traffic.writes
            until(lambda: traffic.writes > written + 40)
            second.send_signal(signal.SIGCONT)
            traffic.pass_by(60)
            with breakable_servers.paused("kafka"):
                traffic.pass_by(4)
            for place, part in (
                (stack, "api"),
                (stack, "indexer"),
                (stack, "access"),
                (breakable_servers, "kafka"),
            ):
                place.kill(part)
                stack.wait_until_ready()
                traffic.pass_by(60)

        traffic.run(faults)
    assert any(read.disclosed for read in traffic.reads)
    assert leaks(firm, traffic.reads) == []
    stack.settle()


def test_the_same_check_fails_with_the_barrier_taken_out(firm, stack):
    with stack.process("unbarred", "serve", entry=[without_barrier.__file__]) as (url, _):
        traffic, outsider = Traffic([stack.firm(firm.tenant, url)]), Outsider(stack, transactional=True)
        # An open transaction holds every view back, as a slow network would, but for as long as is needed.
        outsider.producer.begin_transaction()
        outsider.change(firm.tenant, "grant", "document:other", "user:ana")
        traffic.run(lambda: until(lambda: traffic.writes > 5) and traffic.pass_by(60))
        outsider.producer.abort_transaction(60)
    assert leaks(firm, traffic.reads)
    stack.settle()
