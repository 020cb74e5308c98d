"""Turns a file's bytes into text, pages, headings and tables. Start with `parser`, then `dispatch`."""
