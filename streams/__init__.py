"""Faust apps that wire topics to processors."""
