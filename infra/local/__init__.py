"""Installs and supervises real servers on one machine, without Docker. Start with `stack.py`."""
