"""Finds what legal holds cover, and keeps the verdicts on purges. Start with `holding.py`."""
