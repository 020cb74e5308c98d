"""Handles words, sentences, numerals and names, and knows no document's structure. Start with `words`."""
