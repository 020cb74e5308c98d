"""Keeps a tool's reply small enough for an agent's context."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

Json = dict[str, Any]

# Legal English has about four characters a token, and JSON's punctuation brings that down.
BYTES_A_TOKEN = 3.5


def pick(fields: Mapping[str, Any], names: Iterable[str]) -> Json:
    return {name: fields[name] for name in names if fields.get(name) not in (None, "", [])}


def compact(reply: Json) -> str:
    return json.dumps(reply, ensure_ascii=False, separators=(",", ":"))


def fit_reply(tokens: int, head: Json, name: str, items: Sequence[Json], advice: str) -> str:
    """Returns `head`, and under `name` as many of the items as fit."""
    room = tokens * BYTES_A_TOKEN - _size(head | {name: [], "omitted": f"{len(items)} more. {advice}"})
    kept: list[Json] = []
    for item in items:
        if _size(item) >= room and not kept and "text" in item:
            item = shortened(item, room)
        if (room := room - _size(item) - 1) < 0:
            break
        kept.append(item)
    omitted = {"omitted": f"{len(items) - len(kept)} more. {advice}"} if len(kept) < len(items) else {}
    return compact(head | {name: kept} | omitted)


def shortened(span: Json, room: float) -> Json:
    """Cuts the span to fit. Its text still equals `start` to `end`, and `next` says where to read on."""
    while _size(span) >= room and len(span["text"]) > 1:
        text = span["text"][: int(len(span["text"]) * min(0.9, max(room, 1) / _size(span)))]
        span = span | {"text": text, "end": span["start"] + len(text), "next": span["start"] + len(text)}
    return span


def _size(reply: Json) -> int:
    return len(compact(reply).encode())
