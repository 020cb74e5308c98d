"""What the supervisor is to run. `up` writes it, and the supervisor follows it."""

from dataclasses import asdict, dataclass, field
from typing import Literal

from infra.local.layout import Layout, read_json, write_json


@dataclass(frozen=True)
class Part:
    """A server, or one of our own programs."""

    name: str
    argv: list[str]
    env: dict[str, str]
    probe: Literal["http", "kafka", "opensearch", "tcp"]
    url: str
    ports: list[int] = field(default_factory=list)
    server: bool = False
    folder: str | None = None
    nice: int = 0
    unprivileged: bool = False


def write_plan(layout: Layout, parts: list[Part]) -> None:
    write_json(layout.run / "plan.json", [asdict(part) for part in parts])


def read_plan(layout: Layout) -> list[Part]:
    return [Part(**part) for part in read_json(layout.run / "plan.json") or []]
