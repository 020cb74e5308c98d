"""Who could read what, when and why, and who was shown it. Everything here follows from Kafka alone."""
