"""Turns a model's published files into ONNX graphs, without torch. Start with `convert.py`."""
