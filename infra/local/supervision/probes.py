"""Asks a part whether it is ready, with the standard library only, so that the supervisor stays small."""

import base64
import json
import socket
import ssl
import struct
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from infra.local.home import socket_address
from infra.local.supervision.plan import Part


def is_ready(part: Part, timeout: float = 1.0) -> bool:
    try:
        if part.probe == "socket":
            with socket.socket(socket.AF_UNIX) as connection:
                connection.settimeout(timeout)
                return connection.connect_ex(socket_address(Path(part.url))) == 0
        url = urlsplit(part.url)
        with _connect(url, part.certificate, timeout) as connection:
            if part.probe == "kafka":
                return _broker_answers(connection)
            status, body = _get(connection, url)
        return status == 200 and (part.probe == "http" or _shards_settled(json.loads(body)))
    except (OSError, HTTPException, ValueError):
        return False


def _connect(url: SplitResult, certificate: str | None, timeout: float) -> socket.socket:
    connection = socket.create_connection((url.hostname, url.port or 80), timeout)
    if certificate is None:
        return connection
    with connection:
        return ssl.create_default_context(cafile=certificate).wrap_socket(
            connection, server_hostname=url.hostname
        )


def _get(connection: socket.socket, url: SplitResult) -> tuple[int, bytes]:
    http = HTTPConnection(url.hostname or "", url.port)
    http.sock = connection
    login = base64.b64encode(f"{url.username}:{url.password}".encode()).decode()
    http.request("GET", url.path, headers={"Authorization": f"Basic {login}"} if url.username else {})
    with http.getresponse() as reply:
        return reply.status, reply.read()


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
