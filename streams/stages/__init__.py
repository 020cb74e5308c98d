"""Handles a batch of records for each of the four stages. Start with `chunker.py`."""
