"""Keeps originals, parsed text and vectors in a folder or on S3. Start with `store.py`."""
