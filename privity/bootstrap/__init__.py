"""The one place that builds the parts from settings."""
