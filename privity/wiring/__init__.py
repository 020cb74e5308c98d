"""Builds the parts from the settings, as nothing else does. Start with `api.py` or `stages.py`."""
