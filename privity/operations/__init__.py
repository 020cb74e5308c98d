"""Carries out an SRE's commands, in a module for each. Start with `status.py`."""
