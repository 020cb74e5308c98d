"""Works out which words each amendment changes. Start with `consolidation.py`."""
