"""Gives each agreement one row of terms, as amended. Start with `service.py`, and `agreement.py` for the folding."""
