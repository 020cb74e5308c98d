"""Answers searches and questions in five steps, each a package here. Start with `service.py`."""
