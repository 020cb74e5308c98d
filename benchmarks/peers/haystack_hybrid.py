"""A Haystack hybrid pipeline with the same two models, in an environment of its own. It imports nothing of ours.

python haystack_hybrid.py FOLDER OPENSEARCH_URL

It indexes the first 150 contracts, and answers the questions about them. It has no permissions to check. Its
vectors go to Chroma, because conda-forge's OpenSearch has no k-NN plugin.
"""

import json
import random
import sys
import time
from pathlib import Path

import numpy as np
from haystack import Document, Pipeline
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.writers import DocumentWriter
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import (
    SentenceTransformersSimilarityRanker,
)
from haystack_integrations.components.retrievers.chroma import ChromaEmbeddingRetriever
from haystack_integrations.components.retrievers.opensearch import OpenSearchBM25Retriever
from haystack_integrations.document_stores.chroma import ChromaDocumentStore
from haystack_integrations.document_stores.opensearch import OpenSearchDocumentStore

EMBEDDER, RERANKER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
DOCUMENTS, QUESTIONS = 150, 100


def pipeline(components: dict, *connections: tuple[str, str]) -> Pipeline:
    built = Pipeline()
    for name, component in components.items():
        built.add_component(name, component)
    for connection in connections:
        built.connect(*connection)
    built.warm_up()
    return built


def recall(found: list[Document], question: dict, budget: int = 4000) -> float:
    wanted, read = {at for start, end in question["spans"] for at in range(start, end)}, set()
    for each in found:
        start, length = each.meta["split_idx_start"], min(len(each.content), budget)
        budget -= length
        read.update(range(start, start + length) if each.meta["name"] == question["about"] else ())
    return len(wanted & read) / len(wanted)


def main(folder: Path, url: str) -> None:
    mappings = {"dynamic": False, "properties": {"content": {"type": "text"}}}
    keywords = OpenSearchDocumentStore(
        hosts=url, index="peer", mappings=mappings, settings={}, http_auth=None
    )
    vectors = ChromaDocumentStore(distance_function="cosine")
    indexing = pipeline(
        {
            # The most words that fit the embedder's window.
            "split": DocumentSplitter(split_by="word", split_length=180),
            "embed": SentenceTransformersDocumentEmbedder(model=EMBEDDER, progress_bar=False),
            "keywords": DocumentWriter(keywords),
            "vectors": DocumentWriter(vectors),
        },
        *(("split", "embed"), ("split", "keywords"), ("embed", "vectors")),
    )
    paths = sorted((folder / "docs").rglob("*.txt"))[:DOCUMENTS]
    names = {path.relative_to(folder / "docs").as_posix(): path.read_text("utf-8-sig") for path in paths}
    began = time.monotonic()
    indexing.run(
        {
            "split": {
                "documents": [Document(content=text, meta={"name": name}) for name, text in names.items()]
            }
        }
    )
    print(
        f"{len(names)} documents, {vectors.count_documents():,} chunks: {time.monotonic() - began:.1f} s to searchable"
    )

    searching = pipeline(
        {
            "embed": SentenceTransformersTextEmbedder(model=EMBEDDER, progress_bar=False),
            "vectors": ChromaEmbeddingRetriever(vectors),
            "keywords": OpenSearchBM25Retriever(document_store=keywords),
            "join": DocumentJoiner(),
            "rank": SentenceTransformersSimilarityRanker(model=RERANKER),
        },
        *(
            ("embed.embedding", "vectors.query_embedding"),
            ("vectors", "join"),
            ("keywords", "join"),
            ("join", "rank"),
        ),
    )
    labelled = [json.loads(line) for line in (folder / "questions.jsonl").read_text().splitlines()]
    times, recalls = [], []
    for each in random.Random(0).sample(
        [q for q in labelled if q["about"] in names and q["spans"]], QUESTIONS
    ):
        query, began = each["question"], time.monotonic()
        found = searching.run(
            {"embed": {"text": query}, "keywords": {"query": query}, "rank": {"query": query}}
        )
        times.append(time.monotonic() - began)
        recalls.append(recall(found["rank"]["documents"], each))
    p50, p95 = np.percentile(times[5:], [50, 95]) * 1000
    print(f"search: p50 {p50:.0f} ms, p95 {p95:.0f} ms; recall at 4,000 characters {np.mean(recalls):.3f}")
    keywords._client.indices.delete(index="peer")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
