"""Reads a contract's terms at ingest. Start with `reading.py`, and `linear.py` for the model that tags."""
