"""Turns the spans of a document's pages into paragraphs and tables in reading order. Start with `writing`."""
