"""Holds what is known about a prepared model without loading it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

Role = Literal["embedder", "reranker"]
Pooling = Literal["mean", "cls", "max"]

SPEC = "spec.json"
TOKENIZER = "tokenizer.json"
INT8_GRAPH = "int8.onnx"
FLOAT_GRAPH = "float.onnx"


@dataclass(frozen=True)
class ModelSpec:
    identity: str
    role: Role
    dimensions: int
    # The most tokens in one input, special tokens and prefix included.
    max_tokens: int
    pad_id: int
    pooling: Pooling
    query_prefix: str
    passage_prefix: str

    def write(self, folder: Path) -> None:
        (folder / SPEC).write_text(json.dumps(asdict(self), indent=2))

    @classmethod
    def read(cls, folder: Path) -> "ModelSpec":
        return cls(**json.loads((folder / SPEC).read_bytes()))
