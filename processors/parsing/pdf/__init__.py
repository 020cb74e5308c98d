"""Turns a PDF's glyphs into paragraphs in reading order. Start with `document`."""
