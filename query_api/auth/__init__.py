"""Finds out who is asking, and limits how often they may. Start with `tokens.py`."""
