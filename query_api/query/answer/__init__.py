"""Takes the fifth step, which makes passages or a cited answer. Start with `evidence.py` and `answerer.py`."""
