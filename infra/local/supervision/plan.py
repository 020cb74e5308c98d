"""Says what the supervisor is to run. `up` writes it, and the supervisor follows it."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from infra.local.home import Home, read_json, write_json

_FORMAT = 2


@dataclass(frozen=True)
class Part:
    """Describes a server, or one of our own programs."""

    name: str
    argv: list[str]
    env: dict[str, str]
    probe: Literal["http", "kafka", "elasticsearch", "socket"]
    url: str
    ports: list[int] = field(default_factory=list)
    server: bool = False
    folder: str | None = None
    nice: int = 0
    unprivileged: bool = False
    # The probe speaks TLS, and trusts this file alone.
    certificate: str | None = None
    # It is replaced once its probe has failed for this long. A server is left alone.
    hang_seconds: float | None = None


def write_plan(home: Home, parts: list[Part]) -> None:
    write_json(home.run / "plan.json", {"format": _FORMAT, "parts": [asdict(part) for part in parts]})


def read_plan(home: Home) -> list[Part]:
    saved = read_json(home.run / "plan.json")
    return [Part(**part) for part in saved["parts"]] if saved and not is_outdated(home) else []


def is_outdated(home: Home) -> bool:
    """Returns whether another release wrote the plan, whose parts `up` must then replace."""
    saved = read_json(home.run / "plan.json")
    return saved is not None and not (isinstance(saved, dict) and saved["format"] == _FORMAT)
