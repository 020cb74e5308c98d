"""Decides which document amends, supersedes or is a draft of which. Start with `links.py`."""
