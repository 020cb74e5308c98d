"""Prints tables, replies and progress for the commands and the demo. Start with `output.py`."""
