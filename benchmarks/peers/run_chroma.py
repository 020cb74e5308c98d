"""Vectors alone: Chroma, given the stack's own chunks and vectors.

python -m benchmarks.peers.run_chroma FOLDER PEERS_PYTHON [SAMPLE]
"""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.support.corpus import labels
from benchmarks.support.timing import percentiles
from infra.blobs.prepared import PreparedBlobs
from privity.cli.operation_runner import run_operation
from privity.evaluation.metrics import ranking, recall_within
from privity.wiring.connections import Connections
from privity.wiring.models import Models


def main(folder: Path, python: str, sample: int) -> None:
    asked, scratch = (
        [each for each in labels(folder, sample) if each.answerable],
        tempfile.TemporaryDirectory(),
    )

    async def export(connections: Connections) -> list[dict]:
        indexes, places, vectors = await connections.stores.live(), [], []
        prepared = PreparedBlobs(connections.stores.blobs, indexes.generation)
        async for manifests in indexes.manifests.pages():
            for revision in (m.revision for m in manifests if m.chunks and m.revision.tenant == "default"):
                chunks = (await prepared.chunks(revision)).analysis.chunks
                places += [
                    {"document": revision.document, "start": each.start, "end": each.end} for each in chunks
                ]
                vectors.append(await prepared.vectors(revision))
        embedder = Models(connections.settings).embedder_of(indexes.generation)
        np.save(f"{scratch.name}/vectors.npy", np.concatenate(vectors))
        np.save(
            f"{scratch.name}/queries.npy", np.stack([embedder.embed_query(each.question) for each in asked])
        )
        return places

    with scratch:
        places = run_operation(export)
        peer = json.loads(
            subprocess.check_output([python, Path(__file__).with_name("chroma_search.py"), scratch.name])
        )
    measured = defaultdict(lambda: defaultdict(list))
    for each, found in zip(asked, peer["found"], strict=True):
        results = [places[at] for at in found]
        budgeted = (
            {"recall@4000ch": recall_within(results, each.about, each.spans, 4000)} if each.spans else {}
        )
        for name, value in (ranking(results, each.documents, 10) | budgeted).items():
            measured[name][each.subset].append(value)
    print(
        "Chroma:", {name: round(fmean(map(fmean, subsets.values())), 3) for name, subsets in measured.items()}
    )
    print("its search, unfiltered and in process:", percentiles(peer["seconds"]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]) if sys.argv[3:] else 100)
