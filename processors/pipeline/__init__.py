"""What the chunker, embedder and indexer do with a batch of events."""

# Raise this when parsing, chunking or the indexes' layout changes. `privity up` then rebuilds them.
FORMAT = 1
