"""Turns a document's text into clauses, chunks, a card and terms. Start with `analysis`."""
