"""Puts together, for one request, which documents amend or replace which. Start with `families.py`."""
