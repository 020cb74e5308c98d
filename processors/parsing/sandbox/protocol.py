"""Defines the worker's replies. They are JSON, since unpickling would run whatever the worker chose."""

from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, with_config

from schemas.model.text import ParsedText


@with_config(ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"))
@dataclass(frozen=True)
class Reply:
    kind: Literal["ready", "scanned page", "parsed", "refused", "unavailable"]
    parsed: ParsedText | None = None
    cause: str = ""


REPLY_JSON = TypeAdapter(Reply)
