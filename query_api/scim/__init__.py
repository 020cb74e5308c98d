"""Serves SCIM 2.0 from the permission log alone. Start with `provisioning.py`, which writes, and `reading.py`."""
