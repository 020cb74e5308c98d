"""Turns a document's text into clauses, chunks and a card. Start with `analysis`."""
