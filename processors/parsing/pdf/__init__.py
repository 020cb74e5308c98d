"""Finds what a PDF's pages show, for `pages` and `layout` to read. Start with `document`."""
