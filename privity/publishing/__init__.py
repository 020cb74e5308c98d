"""Publishes files and folders through the HTTP API. Start with `publication.py`."""
