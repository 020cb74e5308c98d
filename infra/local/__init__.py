"""The local stack: real servers, installed and supervised without Docker."""
