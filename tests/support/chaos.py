"""Publishes a seeded history while processes are killed, and says how the end differs from a calm one."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.deployment import until
from tests.support.histories import USERS, Oracle

PROGRAMS = ("chunker", "embedder", "access", "indexer", "api")


def history(seed, size):
    rng, documents = random.Random(seed), [f"d{n}" for n in range(max(size // 20, 4))]
    versions = rng.sample(range(1, size + 1), size)
    for number, version in enumerate(versions):
        document, kind = rng.choice(documents), rng.random()
        if kind < 0.55:
            text = "\n\n".join(
                f"{n}. Berth\nThe ferry {document} of edition {version} takes berth {n}."
                for n in range(1, rng.randint(2, 5))
            )
            body = {"op": "upsert", "text": text} if kind < 0.45 else {"op": "delete"}
            yield "documents", {"event_id": str(number), "document": document, "version": version} | body
        elif kind < 0.62:
            yield (
                "permissions",
                {
                    "event_id": str(number),
                    "op": "move",
                    "target": f"document:{document}",
                    "matter": rng.choice("xy"),
                },
            )
        else:
            target = rng.choice([f"document:{document}"] * 6 + ["matter:x", "matter:y"])
            op = rng.choice(["grant", "grant", "grant", "revoke", "deny", "undeny", "undeny"])
            yield (
                "permissions",
                {
                    "event_id": str(number),
                    "op": op,
                    "target": target,
                    "principals": [f"user:{rng.choice(USERS)}"],
                },
            )


def run(firm, servers, events, victims):
    """Each victim is killed just after its share of the events has been sent, while they are being processed."""
    sent = threading.Semaphore(0)

    def accepted(route, event):
        try:
            reply = firm.request("POST", f"/v1/{route}", json={"events": [event]})
        except httpx.TransportError:
            return False
        assert reply.is_success or reply.status_code == 503, reply.text
        return reply.is_success

    def kill_all():
        for victim in victims:
            for _ in range(len(events) // (len(victims) + 1)):
                assert sent.acquire(timeout=600)
            place = firm.deployment if victim in PROGRAMS else servers
            until(lambda: place.local.processes()[victim])  # noqa: B023
            place.kill(victim)

    with ThreadPoolExecutor(1) as beside:
        killing = beside.submit(kill_all)
        for route, event in events:
            until(lambda: accepted(route, event), 300)  # noqa: B023
            sent.release()
        killing.result()
    firm.deployment.wait_until_ready()
    firm.deployment.settle()


def differences(firm, events):
    oracle, latest = Oracle(), {}
    for route, event in events:
        if route == "permissions":
            oracle.apply(event)
        elif event["version"] > latest.get(event["document"], {"version": 0})["version"]:
            latest[event["document"]] = event
    until(lambda: not firm.search("ana", "ferry", rerank=False)["degraded"])
    found = []
    for user in USERS:
        for document, event in latest.items():
            visible = event["op"] == "upsert" and oracle.reads(user, document)
            expected = sorted(event["text"].split("\n\n")) if visible else []
            for alpha in (0, 1):
                reply = firm.search(
                    user, "ferry", alpha=alpha, rerank=False, k=100, filters={"documents": [document]}
                )
                if sorted(each["text"] for each in reply["results"]) != expected:
                    found.append((user, document, alpha))

    async def vector_rows(connections):
        return await (await connections.stores.live()).vectors.count()

    chunks = sum(event["text"].count("Berth") for event in latest.values() if event["op"] == "upsert")
    if (rows := firm.deployment.operate(vector_rows)) != chunks:
        found.append(f"{rows} vectors for {chunks} chunks")
    doctor = firm.deployment.run("doctor", code=None)
    return found + firm.deployment.dead_letters() + ([doctor.stdout] if doctor.returncode else [])
