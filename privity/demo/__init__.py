"""Runs the demo on fictional documents. Start with `story.py`."""
