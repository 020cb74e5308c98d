"""Takes the second step, which decides what documents a question is about. Start with `resolver.py`."""
