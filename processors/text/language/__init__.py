"""Reads words, sentences, numerals and names in any text. Start with `words`."""
