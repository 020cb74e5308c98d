"""The command line, the operations, and the one place that builds the parts from settings."""
