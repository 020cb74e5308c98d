"""Reads files in a confined child process, with limits on its time and memory. Start with `process`."""
