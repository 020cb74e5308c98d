"""The Avro schemas, and the value types that every part shares."""
