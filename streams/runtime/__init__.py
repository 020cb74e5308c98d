"""Runs a stage's lanes, with their commits, retries and dead letters. Start with `runner.py`."""
