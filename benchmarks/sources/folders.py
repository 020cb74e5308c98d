"""Times `privity publish --sync` over many unchanged files, from a fresh process, on a stack of its own.

python -m benchmarks.sources.folders [--files 100000]

The command, the API, Kafka and Elasticsearch are the real ones, and each document has a grant and a matter in the
permission log. No stage runs. What the stages would leave for the files, their receipts and their manifests, is
written straight to Elasticsearch, so nothing is embedded. It uses the servers that the PRIVITY_ variables name, if any.
"""

import argparse
import hashlib
import os
import random
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from more_itertools import chunked

from infra.local.stack import SERVERS
from privity.client import Client
from privity.publishing.files import File, find_files
from privity.wiring.connections import Connections
from privity.wiring.local_tokens import local_token
from schemas.events.documents import DocumentChange
from schemas.model.index import Manifest
from tests.support.deployment import Deployment
from topics.declarations import DOCUMENT_CHANGES, PERMISSION_CHANGES

_CLUSTERS = ("PRIVITY_KAFKA", "PRIVITY_ELASTICSEARCH", "PRIVITY_MILVUS")


def make_share(root: Path, count: int) -> None:
    """Each matter has 100 files of 4 KB, in five folders."""
    chance = random.Random(1)
    for n in range(count):
        folder = root / f"matter {n // 100}" / str(2020 + n % 5)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"Letter {n}.txt").write_text(chance.randbytes(2048).hex())


async def record(files: Sequence[File], connections: Connections) -> None:
    stores = connections.stores
    manifests = stores.of((await stores.catalog()).live).manifests
    for some in chunked(files, 5000):
        events = [
            DocumentChange(
                event_id=file.origin,
                document=file.document,
                version=time.time_ns() // 1000,
                op="upsert",
                blob=hashlib.sha256(file.root.storage.read(file.path).data).hexdigest(),
                origin=file.origin,
            )
            for file in some
        ]
        await stores.receipts.accept(events)
        made = (Manifest(revision=each.revision(), metadata=each.metadata()) for each in events)
        await manifests.update({each.revision.key: lambda _, each=each: each for each in made})


def permit(client: Client, files: Sequence[File]) -> None:
    for some in chunked(files, 5000):
        client.change_permissions(
            [
                {"event_id": file.origin, "target": f"document:{file.document}"} | change
                for file in some
                for change in (
                    {"op": "move", "matter": file.subfolder},
                    {"op": "grant", "principals": ["group:staff"]},
                )
            ]
        )


async def log_ends(connections: Connections) -> list[dict[int, int]]:
    return [await connections.admin.ends(topic) for topic in (DOCUMENT_CHANGES, PERMISSION_CHANGES)]


def measure(deployment: Deployment, url: str, root: Path) -> None:
    token, files = (
        local_token(deployment.settings.home, "dms", "default", ["publisher", "access-admin"]),
        find_files([root], None).files,
    )
    deployment.operate(partial(record, files))
    with Client(url, token) as client:
        permit(client, files)
    before = deployment.operate(log_ends)

    def timed(title: str, *options: str) -> None:
        began = time.perf_counter()
        done = deployment.run(
            "publish", root, "--sync", *options, variables={"PRIVITY_URL": url, "PRIVITY_TOKEN": token}
        )
        print(
            f"{title}: {time.perf_counter() - began:.1f} s, at a load of {os.getloadavg()[0]:.1f}. {done.stdout}",
            end="",
            flush=True,
        )

    timed("With no hashes kept, so that every file is read")
    timed("With them")
    timed(
        "With them, --allow, --subfolder-matters and --wait",
        "--allow=group:staff",
        "--subfolder-matters",
        "--wait",
    )
    print("Both logs are", "unchanged." if deployment.operate(log_ends) == before else "LONGER.", flush=True)
    Path(files[0].path).rename(root / "moved.txt")
    Path(files[1].path).unlink()
    timed("After one move and one delete", "--allow=group:staff", "--subfolder-matters")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--files", type=int, default=100_000)
    count, given = (
        options.parse_args().files,
        {k: v for k, v in os.environ.items() if k.startswith(_CLUSTERS)},
    )
    with tempfile.TemporaryDirectory() as folder:
        deployment, root = Deployment(Path(folder, "home"), given), Path(folder, "share")
        make_share(root, count)
        try:
            if not given:
                deployment.local.up(SERVERS, [], print)
            with deployment.process("api", "serve") as (url, _):
                measure(deployment, url, root)
        finally:
            deployment.local.down()


if __name__ == "__main__":
    main()
