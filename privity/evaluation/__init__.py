"""Measures the quality of search and answers, through the HTTP API. Start with `scoring.py`."""
