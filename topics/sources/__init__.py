"""Reads the JSON and registry Avro that a firm's producers write to the source topics. Start with `translator.py`."""
