"""Reaches the outside world, with no ranking or access policy. Start with `settings.py` and `stores.py`."""
