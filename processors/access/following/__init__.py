"""Folds the permission log into a process's view, and keeps that sound. Start with `follower.py`."""
