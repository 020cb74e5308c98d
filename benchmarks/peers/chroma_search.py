"""Searches vectors with Chroma, in the peers' environment. `benchmarks.peers.run_chroma` calls it.

python chroma_search.py FOLDER
"""

import json
import sys
import time
from pathlib import Path

import chromadb
import numpy as np

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    vectors, queries = np.load(folder / "vectors.npy"), np.load(folder / "queries.npy")
    client = chromadb.EphemeralClient(chromadb.Settings(anonymized_telemetry=False))
    collection = client.create_collection("peer", configuration={"hnsw": {"space": "ip"}})
    for at in range(0, len(vectors), 5000):
        collection.add([str(n) for n in range(at, min(at + 5000, len(vectors)))], vectors[at : at + 5000])
    found, seconds = [], []
    for query in queries:
        began = time.perf_counter()
        found.append([int(each) for each in collection.query([query], n_results=25, include=[])["ids"][0]])
        seconds.append(time.perf_counter() - began)
    print(json.dumps({"found": found, "seconds": seconds}))
