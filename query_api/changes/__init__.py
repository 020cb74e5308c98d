"""Writes publishers' document and permission changes to Kafka. Start with `documents.py` or `permissions.py`."""
