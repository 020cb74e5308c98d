"""The blob store, Elasticsearch and Milvus."""
