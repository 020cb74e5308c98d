"""What runs now. The supervisor writes it, and commands read it."""

from dataclasses import asdict, dataclass, field

from infra.local.identity import Identity, find
from infra.local.layout import Layout, read_json, write_json


@dataclass
class PartState:
    server: bool
    process: Identity | None = None
    ready: bool = False
    held: bool = False
    failures: int = 0
    last_failure: str = ""


@dataclass
class State:
    supervisor: Identity | None = None
    parts: dict[str, PartState] = field(default_factory=dict)
    holds: list[str] = field(default_factory=list)

    def supervised(self) -> bool:
        return find(self.supervisor) is not None


def write_state(layout: Layout, state: State) -> None:
    write_json(layout.run / "state.json", {"folder": _folder_id(layout), **asdict(state)})


def read_state(layout: Layout) -> State:
    saved = read_json(layout.run / "state.json")
    # A copy of a running home must not take the original's processes for its own.
    if not saved or saved["folder"] != _folder_id(layout):
        return State()
    parts = {name: PartState(**part) for name, part in saved["parts"].items()}
    return State(saved["supervisor"], parts, saved["holds"])


def _folder_id(layout: Layout) -> list[int]:
    folder = layout.run.stat()
    return [folder.st_dev, folder.st_ino]
