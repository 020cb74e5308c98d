"""Runs the API, a stage, or the whole local stack. Start with `server.py` or `worker.py`."""
