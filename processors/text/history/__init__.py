"""Finds the earlier messages that an email quotes, with their authors and dates. Start with `passages`."""
