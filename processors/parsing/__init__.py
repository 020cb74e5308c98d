"""From a file's bytes to its text, pages, headings and tables."""
