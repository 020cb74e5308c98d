"""What a large corpus needs, by straight-line extrapolation. It prints the table of docs/scale.md.

python -m benchmarks.scale
"""

import math

CHUNKS_A_DOCUMENT = 32

# Measured on the contracts: bytes a chunk, and chunks a second on one core.
LEXICAL_BYTES, BLOB_BYTES, VECTOR_BYTES = 1950, 3500, 384 * 4
EMBEDDED, PIPED = 147, 930

# Assumed, and never measured.
GPU_EMBEDDED = 4000
DISKANN_DISK, DISKANN_MEMORY, FILTER_BYTES = 2, 1 / 8, 200
SHARD_BYTES, COPIES = 40e9, 2
CHUNKS_A_PARTITION = 25e6


def needs(documents: float) -> dict[str, float]:
    chunks = documents * CHUNKS_A_DOCUMENT
    return {
        "chunks, in billions": chunks / 1e9,
        "Elasticsearch disk with one replica, TB": chunks * LEXICAL_BYTES * COPIES / 1e12,
        "primary shards of 40 GB": math.ceil(chunks * LEXICAL_BYTES / SHARD_BYTES),
        "Milvus disk for one copy, TB": chunks * (VECTOR_BYTES * DISKANN_DISK + FILTER_BYTES) / 1e12,
        "Milvus memory for one copy, GB": chunks * (VECTOR_BYTES * DISKANN_MEMORY + FILTER_BYTES) / 1e9,
        "Milvus partitions": math.ceil(chunks / CHUNKS_A_PARTITION),
        "blob store if the originals are text, TB": chunks * BLOB_BYTES / 1e12,
        "days to embed on 256 cores": chunks / (EMBEDDED * 256) / 86_400,
        "days to embed on 4 GPUs": chunks / (GPU_EMBEDDED * 4) / 86_400,
        "days for all the rest on 48 cores": chunks / (PIPED * 48) / 86_400,
    }


if __name__ == "__main__":
    print("| | 50 million documents | 500 million |\n|---|---|---|")
    for (name, small), large in zip(needs(50e6).items(), needs(500e6).values(), strict=True):
        print(
            f"| {name} | {round(small, 1 if small < 50 else None):,} | {round(large, 1 if large < 50 else None):,} |"
        )
