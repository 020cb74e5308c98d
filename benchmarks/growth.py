"""From 50,000 to 500,000 chunks, on a new and empty stack.

python -m benchmarks.growth FOLDER

Each document is 100 paragraphs of the contracts in FOLDER, under new parties' names. Its vectors are random, and
are put where the embedder looks for a document's earlier ones, so the whole pipeline runs but for the model.
"""

import random
import sys
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks.support.corpus import administrator, change, publish, settle, texts
from benchmarks.support.timing import percentiles, reader, timed
from infra.blobs.prepared import PreparedBlobs
from infra.local.stack import LocalStack
from infra.settings import load_settings
from privity.cli.operation_runner import run_operation
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from processors.text.analysis import analyse
from schemas.events.documents import Revision
from schemas.model.text import ParsedText
from schemas.names import hash63

TEMPLATES, MATTER = 50, 10


def party(n: int) -> str:
    return "Q" + "".join("abcdefghij"[int(digit)] + "o" for digit in f"{n:04}")


def document(paragraphs: list[str], n: int) -> str:
    body = random.Random(n % TEMPLATES).sample(paragraphs, 99)
    opening = f"SERVICES AGREEMENT\n\nThis Agreement is made between {party(n)} Inc. and Larkfield Ltd."
    return "\n\n".join([opening, *(f"{at}. {text}" for at, text in enumerate(body, 1))])


async def seed(paragraphs: list[str], numbers: range, connections: Connections) -> None:
    generation = (await connections.stores.catalog()).live
    window, prepared = (
        Models(connections.settings).window_of(generation),
        PreparedBlobs(connections.stores.blobs, generation),
    )
    hashes = [
        [hash63(c.embedded_text) for c in analyse(ParsedText(document(paragraphs, n)), window, "a").chunks]
        for n in range(TEMPLATES)
    ]
    for n in numbers:
        vectors = (
            np.random.default_rng(n)
            .normal(size=(len(hashes[n % TEMPLATES]), generation.dimensions))
            .astype(np.float32)
        )
        await prepared.put_vectors(
            Revision("default", str(n), 0, 0),
            hashes[n % TEMPLATES],
            vectors / np.linalg.norm(vectors, axis=1, keepdims=True),
        )


def main(folder: Path) -> None:
    lines = (line.strip() for text in list(texts(folder).values())[95:300] for line in text.splitlines())
    paragraphs = [
        line for line in lines if 200 < len(line) < 400 and line[0].isupper() and line.endswith(".")
    ]
    settings = load_settings()
    processes = {
        name: psutil.Process(pid)
        for name, pid in LocalStack(settings.home, settings.cache).processes().items()
    }
    # Elasticsearch runs under a launcher.
    (processes["lexical"],) = processes["lexical"].children()
    for stretch in (range(500), range(500, 4500), range(4500, 5000)):
        run_operation(partial(seed, paragraphs, stretch))
        spent = {name: -sum(each.cpu_times()[:2]) for name, each in processes.items()}
        with administrator() as admin:
            change(
                admin,
                [{"op": "move", "target": f"document:{n}", "matter": str(n // MATTER)} for n in stretch],
            )
            publish(admin, {str(n): document(paragraphs, n) for n in stretch})
        settle()
        if len(stretch) > 500:
            continue
        print(f"at {run_operation(chunks):,} chunks, after the last 500 documents:")
        for name, each in processes.items():
            print(
                f"   {name}: {spent[name] + sum(each.cpu_times()[:2]):.1f} s, {each.memory_info().rss >> 20} MB"
            )
        searches = {
            "in a matter": lambda n: {
                "query": "notice of termination",
                "filters": {"matters": [str(n // MATTER)]},
            },
            "in a named document": lambda n: {"query": f"notice of termination in the {party(n)} agreement"},
        }
        with reader() as client:
            for name, body in searches.items():
                times = [timed(partial(client.search, **body(n))) for n in range(0, 500, 7)]
                print(f"   search {name}: {percentiles(times[10:])}")


async def chunks(connections: Connections) -> int:
    return (await (await connections.stores.live()).manifests.totals())[1]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
