"""Asks a part whether it is ready, with the standard library only, so that the supervisor stays small."""

import json
import socket
import struct
from http.client import HTTPConnection, HTTPException
from urllib.parse import urlsplit

from infra.local.plan import Part

_TIMEOUT = 1.0


def is_ready(part: Part) -> bool:
    url = urlsplit(part.url)
    host, port = url.hostname or "", url.port or 80
    try:
        if part.probe in ("tcp", "kafka"):
            with socket.create_connection((host, port), _TIMEOUT) as connection:
                return part.probe == "tcp" or _broker_answers(connection)
        status, body = _get(host, port, f"{url.path or '/'}?{url.query}".rstrip("?"))
        return status == 200 and (part.probe == "http" or _shards_settled(json.loads(body)))
    except (OSError, HTTPException, ValueError):
        return False


def _get(host: str, port: int, path: str) -> tuple[int, bytes]:
    connection = HTTPConnection(host, port, timeout=_TIMEOUT)
    try:
        connection.request("GET", path)
        reply = connection.getresponse()
        return reply.status, reply.read()
    finally:
        connection.close()


def _broker_answers(connection: socket.socket) -> bool:
    # A broker serves no request, ApiVersions included, until it has recovered its logs and is unfenced.
    api_versions = struct.pack(">hhih", 18, 0, 1, -1)
    connection.sendall(struct.pack(">i", len(api_versions)) + api_versions)
    return bool(connection.recv(4096))


def _shards_settled(health: dict[str, object]) -> bool:
    if health["status"] != "red":
        return True
    # A damaged index stays red for good, and the stack has to come up for `rebuild` to replace it.
    busy = ("initializing_shards", "number_of_in_flight_fetch", "number_of_pending_tasks")
    return bool(health["unassigned_shards"]) and not any(health[key] for key in busy)
