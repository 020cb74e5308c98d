"""Lists and opens whole documents. Start with `reading.py`."""
