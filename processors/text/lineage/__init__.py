"""Reads what a document says of its place among others: what it amends or replaces, and how. Start with `lineage`."""
