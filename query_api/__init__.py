"""The query consumer: follows the permission log and serves the query path."""
