"""Downloads and configures Kafka, Elasticsearch and Milvus Lite, each in its module. Start with `kafka.py`."""
