"""Says where a model comes from, and where its prepared form is kept."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

BASE_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
BASE_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
# What follows the plus names an adapter that ships with Privity. Stored indexes name their embedder, so one that is
# tuned again needs a new number.
DEFAULT_EMBEDDER, DEFAULT_RERANKER = f"{BASE_EMBEDDER}+privity-1", f"{BASE_RERANKER}+privity-1"

Device = Literal["auto", "cpu", "cuda"]

# Raise this when the prepared files change, so that caches are built again.
FORMAT = 2
_MODEL_FILES = (".json", ".safetensors", ".onnx", ".onnx_data", ".md")


@dataclass(frozen=True)
class ModelSource:
    """Names a model by a hub id or a folder. Everything made from it is kept under `cache / "models"`."""

    name: str
    cache: Path

    def folder(self) -> Path | None:
        """Returns the user's own folder, or None when the name is a hub id."""
        path = Path(self.name).expanduser()
        return path.resolve() if self.name and path.is_dir() else None

    def adapter(self) -> Path | None:
        return adapter_of(self.name) if "+" in self.name and self.folder() is None else None

    def prepared(self) -> Path:
        """Returns the folder of the prepared model. It exists only when it is complete."""
        folder = self.folder()
        origin = self.name if folder is None else _listing(folder)
        if (adapter := self.adapter()) and adapter.is_file():
            origin += hashlib.sha256(adapter.read_bytes()).hexdigest()
        key = hashlib.sha256(f"{FORMAT} {origin}".encode()).hexdigest()[:12]
        return self.cache.expanduser() / "models" / f"{(folder or Path(self.name)).name}-{key}"


def adapter_of(name: str) -> Path:
    return Path(__file__).with_name("adapters") / f"{Path(name).name}.safetensors"


def _listing(folder: Path) -> str:
    # Sizes and times, so that weights replaced in place are noticed without hashing them on every start.
    paths = sorted(p for p in [*folder.glob("*"), *folder.glob("*/*")] if p.suffix in _MODEL_FILES)
    return repr([folder, *((p, p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file())])
