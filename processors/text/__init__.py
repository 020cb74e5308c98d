"""Reads a document's text into clauses, chunks, definitions and a card. Start with `analysis`."""
