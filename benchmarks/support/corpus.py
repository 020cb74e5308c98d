"""Publishes a public data set to the running stack, for the group `staff` and its member `ana`.

python -m benchmarks.support.corpus FOLDER... [--numbered]

FOLDER is the unpacked `contracts` or `regulations`, or an estate, which gets a tenant of its own name. Ids are the
labels' own, or with --numbered, bare numbers.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import time
import uuid
import zlib
from collections.abc import Mapping
from pathlib import Path

from infra.settings import load_settings
from privity.client import Client, connect
from privity.evaluation.labels import LabelledQuestion, read_labels, sampled

ESTATES = Path(__file__).parents[2] / "training" / "estates"


def is_estate(folder: Path) -> bool:
    return folder.name not in ("contracts", "regulations")


def tenant_of(folder: Path) -> str:
    return folder.name if is_estate(folder) else "default"


def texts(folder: Path) -> dict[str, str]:
    if (folder / "passages.jsonl").exists():
        passages = map(json.loads, (folder / "passages.jsonl").read_text().splitlines())
        return {each["id"]: each["text"] for each in passages if each["text"].strip()}
    docs = folder / "docs"
    return {
        path.relative_to(docs).as_posix(): path.read_text("utf-8-sig") for path in sorted(docs.rglob("*.txt"))
    }


def labels(folder: Path, most: int, share: str | None = "held-out") -> list[LabelledQuestion]:
    """At most so many of each subset, shuffled, from one of the set's three shares or from all."""
    every = read_labels(folder / "questions.jsonl", "", ["utf_8"])
    some = sampled([each for each in every if share in (None, _share(each))], most, seed=7)
    return random.Random(7).sample(some, len(some))


def _share(labelled: LabelledQuestion) -> str:
    """All questions about one contract fall in one share, and those on privacy are never used for tuning."""
    place = zlib.crc32((labelled.about or labelled.question).encode()) % 5
    if labelled.subset == "privacy_qa":
        return "held-out"
    return ("models", "models", "ranker", "held-out", "held-out")[place]


def numbers(names: Mapping[str, str]) -> dict[str, str]:
    return {name: f"{number}.txt" for number, name in enumerate(sorted(names))}


def change(client: Client, events: list[dict]) -> int:
    return client.change_permissions([{"event_id": uuid.uuid4().hex} | each for each in events])["offset"]


def publish(client: Client, documents: Mapping[str, str], allow: tuple[str, ...] = ("group:staff",)) -> None:
    change(client, [{"op": "add_member", "target": "group:staff", "principals": ["user:ana"]}])
    remaining = iter(documents.items())
    while some := list(itertools.islice(remaining, 50)):
        if allow:
            change(
                client,
                [{"op": "grant", "target": f"document:{name}", "principals": allow} for name, _ in some],
            )
        client.publish([{"document": name, "op": "upsert", "text": text} for name, text in some])


def administrator(tenant: str | None = None) -> Client:
    return connect(load_settings(), tenant, ("publisher", "access-admin", "records-admin"))


def settle() -> None:
    from privity.cli.operation_runner import run_operation
    from topics.backlog import wait_until_drained

    run_operation(lambda connections: wait_until_drained(connections.admin))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folders", type=Path, nargs="+")
    options.add_argument("--numbered", action="store_true")
    given, began = options.parse_args(), time.monotonic()
    for folder in given.folders:
        if is_estate(folder):
            where = ["--tenant", tenant_of(folder), "--prefix", "", "--allow", "everyone"]
            subprocess.run([sys.executable, "-m", "privity", "publish", folder / "docs", *where], check=True)
            continue
        documents = texts(folder)
        if given.numbered:
            documents = {number: documents[name] for name, number in numbers(documents).items()}
        with administrator() as client:
            publish(client, documents)
    settle()
    print(f"Searchable after {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
