"""Reads the drawings of a Word document, and tells which words they lie over or behind. Start with `bars`."""
