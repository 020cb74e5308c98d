"""Stores requests to keep some parts stopped. Each lasts only as long as the process that made it."""

import os
import uuid
from collections.abc import Collection

from infra.local.home import Home, read_json, write_json
from infra.local.supervision.process_identity import find_process, identify_process


def place(home: Home, names: Collection[str]) -> str:
    hold = uuid.uuid4().hex
    write_json(home.holds / f"{hold}.json", {"owner": identify_process(os.getpid()), "names": list(names)})
    return hold


def lift(home: Home, hold: str) -> None:
    (home.holds / f"{hold}.json").unlink(missing_ok=True)


def in_force(home: Home) -> dict[str, list[str]]:
    """Returns the names that each hold covers, and lifts the holds whose owner has died."""
    holds = {}
    for path in home.holds.glob("*.json"):
        hold = read_json(path)
        if hold and find_process(hold["owner"]):
            holds[path.stem] = hold["names"]
        else:
            lift(home, path.stem)
    return holds
