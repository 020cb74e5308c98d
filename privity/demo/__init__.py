"""The demo, and the fictional documents that it publishes."""
