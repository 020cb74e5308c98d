"""Defines the HTTP routes. Start with `app.py`, and `admission.py`, which every request passes first."""
