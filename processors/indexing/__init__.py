"""Chunks, embeds, writes, deletes and purges documents for the stages. Start with `writing.py`."""
