"""Holds the product's logic as plain code, with no Faust and no HTTP.

A document goes through `parsing/`, `text/` and `indexing/`. Permissions go through `access/` to `audit/`.
"""
