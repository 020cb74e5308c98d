"""Reads an email and its attachments as one document. Start with `mime`."""
