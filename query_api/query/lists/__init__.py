"""Answers "which contracts…" with every match. `reading.py` makes the conditions, and `listing.py` applies them."""
