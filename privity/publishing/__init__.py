"""Publishes files and folders through the HTTP API."""
