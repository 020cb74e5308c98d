"""Each Kafka topic declared once, with its encoding, producer and follower."""
