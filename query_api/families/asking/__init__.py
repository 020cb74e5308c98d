"""Reads which time or version a question asks for, and picks it. Start with `versions.py`."""
