"""Runs the models on ONNX Runtime, and calls remote ones. Start with `embedder.py` and `reranker.py`."""
