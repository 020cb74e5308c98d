"""Reads Word documents as Word shows them with all changes accepted. Start with `document`."""
