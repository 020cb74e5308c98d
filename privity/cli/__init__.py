"""Defines the commands, in a module for each group. Start with `main.py`."""
