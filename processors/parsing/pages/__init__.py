"""Reads the words of one page, typeset or scanned, as its lines and boxes alter them. Start with `printed`."""
