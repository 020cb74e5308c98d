"""Keeps chunks, cards and small records in Elasticsearch. Start with `keyword_index.py` and `records.py`."""
