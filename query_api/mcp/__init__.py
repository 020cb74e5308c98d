"""Serves agents as a client of the HTTP API, so it can reach no more than their token. Start with `tools.py`."""
