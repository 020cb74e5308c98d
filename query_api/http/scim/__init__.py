"""Defines /scim/v2 and the routes for its tokens. Start with `routes.py`."""
