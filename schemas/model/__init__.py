"""Defines the values that pass between parts. Start with `text.py`, `index.py` and `citations.py`, in that order."""
