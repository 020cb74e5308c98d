"""Finds a document's clauses, headings and defined terms. Start with `tree_builder`."""
