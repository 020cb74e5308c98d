"""Defines the messages of the topics. Start with `documents.py` and `permissions.py`, which others publish."""
