"""Says what runs now. The supervisor writes it, and commands read it."""

from dataclasses import asdict, dataclass, field

from infra.local.home import Home, read_json, write_json
from infra.local.supervision.process_identity import ProcessIdentity, find_process


@dataclass
class PartState:
    server: bool
    process: ProcessIdentity | None = None
    ready: bool = False
    held: bool = False
    failures: int = 0
    last_failure: str = ""


@dataclass
class State:
    supervisor: ProcessIdentity | None = None
    parts: dict[str, PartState] = field(default_factory=dict)
    holds: list[str] = field(default_factory=list)

    def supervised(self) -> bool:
        return find_process(self.supervisor) is not None


def write_state(home: Home, state: State) -> None:
    write_json(home.run / "state.json", {"folder": _folder_id(home), **asdict(state)})


def read_state(home: Home) -> State:
    saved = read_json(home.run / "state.json")
    # A copy of a running home must not take the original's processes for its own.
    if not saved or saved["folder"] != _folder_id(home):
        return State()
    parts = {name: PartState(**part) for name, part in saved["parts"].items()}
    return State(saved["supervisor"], parts, saved["holds"])


def _folder_id(home: Home) -> list[int]:
    folder = home.run.stat()
    return [folder.st_dev, folder.st_ino]
