"""The embedder and the reranker, on ONNX Runtime."""
