"""Recognises this machine's own addresses, whose traffic must not go through the environment's proxy."""

from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in (LOOPBACK, "localhost", "::1")
