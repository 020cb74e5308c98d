"""Starts, watches and stops the local stack's processes. Start with `supervisor.py`."""
