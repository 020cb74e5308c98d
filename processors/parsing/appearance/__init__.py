"""Holds the rules, common to all formats, by which the look of words changes what they say. Start with `unseen`."""
