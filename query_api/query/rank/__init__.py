"""Takes the fourth step, which orders the candidates. Start with `ranker.py`."""
