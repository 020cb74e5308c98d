"""Runs the readers in a confined child process. Start with `process`."""
