"""Requests to keep some parts stopped. Each lasts only as long as the process that made it."""

import os
import uuid
from collections.abc import Collection

from infra.local.identity import find, identify
from infra.local.layout import Layout, read_json, write_json


def place(layout: Layout, names: Collection[str]) -> str:
    hold = uuid.uuid4().hex
    write_json(layout.holds / f"{hold}.json", {"owner": identify(os.getpid()), "names": list(names)})
    return hold


def lift(layout: Layout, hold: str) -> None:
    (layout.holds / f"{hold}.json").unlink(missing_ok=True)


def in_force(layout: Layout) -> dict[str, list[str]]:
    """The names that each hold covers. Lifts those whose owner has died."""
    holds = {}
    for path in layout.holds.glob("*.json"):
        hold = read_json(path)
        if hold and find(hold["owner"]):
            holds[path.stem] = hold["names"]
        else:
            lift(layout, path.stem)
    return holds
