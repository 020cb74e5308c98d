"""Finds what people name a document by: its title, kind, parties and date. Start with `card`."""
