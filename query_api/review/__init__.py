"""Asks the same questions of many documents, and exports the table. Start with `service.py`."""
