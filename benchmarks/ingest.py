"""From Kafka to searchable, beside the bare embedder, on the NDAs and the first commercial contracts.

python -m benchmarks.ingest FOLDER
"""

import itertools
import sys
import time
import uuid
from pathlib import Path

from benchmarks.support.corpus import administrator, publish, settle, texts
from infra.blobs.prepared import PreparedBlobs
from privity.cli.operation_runner import run_operation
from privity.wiring.connections import Connections
from privity.wiring.models import Models
from schemas.names import document_key

DOCUMENTS = 150


def main(folder: Path) -> None:
    tenant, documents = uuid.uuid4().hex, dict(itertools.islice(texts(folder).items(), DOCUMENTS))
    characters, began = sum(map(len, documents.values())), time.monotonic()
    with administrator(tenant) as admin:
        publish(admin, documents)
        settle()
        whole = time.monotonic() - began

        async def bare(connections: Connections) -> tuple[int, float]:
            indexes = await connections.stores.live()
            prepared = PreparedBlobs(connections.stores.blobs, indexes.generation)
            manifests = await indexes.manifests.get(document_key(tenant, name) for name in documents)
            chunked = [await prepared.chunks(each.revision) for each in manifests.values()]
            passages = [
                text for each in chunked for text in {chunk.embedded_text for chunk in each.analysis.chunks}
            ]
            embedder, began = Models(connections.settings).embedder_of(indexes.generation), time.monotonic()
            embedder.embed_passages(passages)
            return len(passages), time.monotonic() - began

        chunks, alone = run_operation(bare)
        admin.publish([{"document": name, "op": "purge", "reason": "Measured"} for name in documents])
    print(
        f"{len(documents)} documents, {characters:,} characters, {chunks:,} chunks: {whole:.1f} s to searchable"
    )
    print(f"the bare embedder: {alone:.1f} s, so {alone / whole:.0%} of its rate")
    settle()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
