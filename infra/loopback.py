"""Tells an address of this machine, whose traffic must pass through no proxy that the environment names."""

from urllib.parse import urlsplit

LOOPBACK = "127.0.0.1"


def is_loopback(url: str) -> bool:
    return urlsplit(url).hostname in (LOOPBACK, "localhost", "::1")
