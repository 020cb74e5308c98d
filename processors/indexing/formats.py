"""What the chunker, embedder and indexer do with a batch of events."""

# Raise this when the indexes' layout or their content changes. `privity up` then rebuilds them.
INDEX_FORMAT = 2
# Raise this too when parsing or chunking changes. The rebuild then reads every file again.
TEXT_FORMAT = 1
