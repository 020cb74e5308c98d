"""Tells from Kafka alone who could read what, when and why, and who was shown it. Start with `auditor.py`."""
