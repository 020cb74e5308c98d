"""Holds the `privity` command and all that it runs. Start with `cli/main.py`."""
