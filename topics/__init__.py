"""Declares Kafka's topics, and encodes, produces and reads their events. Start with `declarations.py`."""
