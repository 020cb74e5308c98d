"""Defines the commands for reviews and playbooks. `saved.py` has `privity review` itself."""
