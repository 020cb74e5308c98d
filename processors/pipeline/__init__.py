"""What the chunker, embedder, access and indexer stages do with a batch of events."""
