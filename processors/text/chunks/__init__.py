"""Cuts a document into chunks that fit the embedding model. Start with `clause_chunker`."""
