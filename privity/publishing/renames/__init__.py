"""Works out which documents a new or changed file is, may be, or was copied from. Start with `detector.py`."""
