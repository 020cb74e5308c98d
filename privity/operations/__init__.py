"""What an SRE runs against a deployment."""
