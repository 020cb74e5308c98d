"""Keeps the chunks' vectors in Milvus. Start with `vector_index.py`."""
