"""Holds the commands on who may read and what must be kept. Start with `permissions`."""
