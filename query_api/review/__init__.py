"""Asks the same questions of many documents, and keeps the table. Start with `saved.py`, or `cells.py`."""
