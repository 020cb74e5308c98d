"""Feeds the topics to the processors. Start with `stages/`, whose handlers `runtime/` runs on Faust."""
