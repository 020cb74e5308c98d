"""Gives each home loopback ports of its own, and remembers them."""

import random
import socket
from collections.abc import Iterable
from pathlib import Path

from infra.local.home import Home, read_json, write_json
from infra.loopback import LOOPBACK
from schemas.errors import PrivityError

_PREFERRED = {"api": 8420}
# Below the range that the kernel gives to outgoing connections, or one of those could take a port
# while its server is down.
_RANGE = range(20000, 32000)


def is_free(port: int) -> bool:
    with socket.socket() as trial:
        trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            trial.bind((LOOPBACK, port))
        except OSError:
            return False
    return True


def remembered(home: Home) -> dict[str, int]:
    ports: dict[str, int] = read_json(home.ports) or {}
    return ports


def allocate(home: Home, cache: Path, names: Iterable[str]) -> dict[str, int]:
    """Returns all the home's ports, after giving one to each name that has none."""
    ports = remembered(home)
    missing = [name for name in names if name not in ports]
    if not missing:
        return ports

    from filelock import FileLock

    home.create()
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(home.run / "ports.lock"), FileLock(cache / "homes.lock"):
            # A stopped home's ports look free. The list of homes in the shared cache keeps them reserved.
            homes = {str(home.path), *(read_json(cache / "homes.json") or [])}
            reserved = {home: _reserved_by(Path(home)) for home in homes}
            taken = {port for theirs in reserved.values() for port in theirs}
            ports = remembered(home)
            for name in missing:
                if name not in ports:
                    ports[name] = _choose(name, taken | set(ports.values()))
            write_json(home.ports, ports, durable=True)
            write_json(cache / "homes.json", sorted({str(home.path), *filter(reserved.get, homes)}))
    except OSError as error:
        raise PrivityError(
            f"Cannot reserve ports: {error}. PRIVITY_HOME and PRIVITY_CACHE must be writable."
        ) from error
    return ports


def _reserved_by(home: Path) -> list[int]:
    try:
        return list(remembered(Home(home)).values())
    except OSError:
        return []


def _choose(name: str, taken: set[int]) -> int:
    preferred = [_PREFERRED[name]] if name in _PREFERRED else []
    for port in preferred + random.SystemRandom().sample(_RANGE, 500):
        if port not in taken and is_free(port):
            return port
    raise PrivityError(f"Found no free port for {name} between {_RANGE.start} and {_RANGE.stop}.")
