"""Reads PowerPoint files, a page for each slide. Start with `presentation`."""
