"""Defines what every part shares, and does no I/O.

The `.avsc` files are Kafka's schemas, `events/` has them as Python types, and `model/` has the other values.
"""
