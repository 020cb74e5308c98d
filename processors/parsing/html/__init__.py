"""Reads HTML as a desktop browser shows it. Start with `page`."""
