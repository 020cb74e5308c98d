"""Decides who may read what. Start with `rule.py`, and go on to `gate.py`, `barrier.py` and `prefilter.py`."""
