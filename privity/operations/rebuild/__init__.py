"""Makes new indexes from the logs, beside the live ones. Start with `switchover.py`."""
