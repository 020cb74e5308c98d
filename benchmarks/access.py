"""The access promises, on a stack that holds the regulations.

python -m benchmarks.access FOLDER
"""

import itertools
import json
import random
import re
import sys
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.support.corpus import administrator, change, publish, settle, texts
from benchmarks.support.timing import reader
from infra.blobs.prepared import PreparedBlobs
from privity.cli.operation_runner import run_operation
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from schemas.names import document_key

# Each takes access away, and then gives it back.
WAYS = {
    "revocation": ({"op": "revoke", "target": "matter:m", "principals": ["group:g"]}, {"op": "grant"}),
    "deny": ({"op": "deny", "target": "document:memo", "principals": ["user:ana"]}, {"op": "undeny"}),
    "removal": (
        {"op": "remove_member", "target": "group:g", "principals": ["user:ana"]},
        {"op": "add_member"},
    ),
    "move": ({"op": "move", "target": "document:memo", "matter": "closed"}, {"matter": "m"}),
    "suspension": ({"op": "suspend", "target": "user:ana"}, {"op": "reinstate"}),
}
REQUESTS = [
    ("POST", "/v1/search", {"query": "settlement"}),
    ("POST", "/v1/ask", {"question": "How much is the settlement?"}),
    ("GET", "/v1/documents/memo", None),
    ("GET", "/v1/text?document=memo", None),
]


def straight_after(rounds: int = 2500) -> None:
    tenant, counts = uuid.uuid4().hex, Counter[str]()
    with (
        administrator(tenant) as admin,
        reader("ana", tenant, cached=True) as ana,
        ThreadPoolExecutor(4) as pool,
    ):

        def discloses(request: tuple) -> bool:
            reply = ana.http.request(request[0], request[1], json=request[2])
            counts["refused"] += reply.status_code not in (200, 404)
            return "four million" in reply.text

        change(admin, [taking | giving for taking, giving in WAYS.values()])
        publish(admin, {"memo": "The settlement is four million euros."}, allow=())
        settle()
        for number, (taking, giving) in zip(range(rounds), itertools.cycle(WAYS.values())):
            counts["disclosed beforehand"] += discloses(REQUESTS[number % len(REQUESTS)])
            change(admin, [taking])
            counts["disclosed afterwards"] += sum(pool.map(discloses, REQUESTS))
            change(admin, [taking | giving])
    print(
        f"{rounds:,} changes, each with one request before it and {len(REQUESTS)} at once after it: {dict(counts)}"
    )


def few_permitted(folder: Path, users: int = 20) -> None:
    passages, rng = texts(folder), random.Random(0)
    questions = [
        json.loads(line)["question"] for line in (folder / "questions.jsonl").read_text().splitlines()
    ]
    allowed = {
        uuid.uuid4().hex: rng.sample(sorted(passages), round(len(passages) / 1000)) for _ in range(users)
    }
    with administrator() as admin:
        change(
            admin,
            [
                {"op": "grant", "target": f"document:{d}", "principals": [f"user:{u}"]}
                for u in allowed
                for d in allowed[u]
            ],
        )
    settle()

    async def measure(connections: Connections) -> None:
        indexes = await connections.stores.live()
        embedder, prepared = (
            Models(connections.settings).embedder_of(indexes.generation),
            PreparedBlobs(connections.stores.blobs, indexes.generation),
        )
        shares, empty, words = [], 0, 0
        for user, documents in allowed.items():
            manifests = (
                await indexes.manifests.get(document_key("default", each) for each in documents)
            ).values()
            vectors = np.concatenate([await prepared.vectors(each.revision) for each in manifests])
            ids = [
                f"{m.revision.document}::{n}::{m.revision.version}"
                for m in manifests
                for n in range(m.chunks)
            ]
            with reader(user) as client:
                for question in rng.sample(questions, 10):
                    exact = {ids[at] for at in np.argsort(-(vectors @ embedder.embed_query(question)))[:10]}
                    body = {"query": question, "alpha": 1, "k": 10, "rerank": False, "interpret": False}
                    reply = client.search(**body)
                    assert not reply["degraded"], "The search did without vectors."
                    shares.append(len(exact & {each["chunk_id"] for each in reply["results"]}) / len(exact))
                for word in rng.sample(
                    re.findall(r"[A-Za-z]+", " ".join(passages[each] for each in documents)), 15
                ):
                    words += 1
                    empty += not client.search(word, rerank=False)["results"]
        print(
            f"0.1% permitted: {fmean(shares):.1%} of the exact top ten; {empty} empty lists for {words} words"
        )

    run_operation(measure)


if __name__ == "__main__":
    few_permitted(Path(sys.argv[1]))
    straight_after()
