"""Turns texts into unit vectors."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from infra.models.prepare import load_spec
from infra.models.runner import Floats, open_runner
from infra.models.source import Device, ModelSource
from infra.models.spec import Pooling
from infra.models.tokenizer import ModelTokenizer


class Embedder:
    """Embeds texts, from any thread. It reads nothing beyond the model's window."""

    def __init__(self, source: ModelSource, device: Device = "auto", threads: int | None = None) -> None:
        self._spec = spec = load_spec(source, "embedder")
        folder = source.prepared()
        self.identity = spec.identity
        self.dimensions = spec.dimensions
        self._tokenizer = ModelTokenizer(folder)
        self._runner = open_runner(folder, spec.pad_id, partial(_pool, spec.pooling), device, threads)

    def embed_passages(self, texts: Sequence[str]) -> NDArray[np.float32]:
        if not texts:
            return np.empty((0, self.dimensions), np.float32)
        return self._embed([self._spec.passage_prefix + text for text in texts])

    def embed_query(self, text: str) -> NDArray[np.float32]:
        return self._embed([self._spec.query_prefix + text]).reshape(-1)

    def knows(self, word: str) -> bool:
        """Returns whether the model reads the word as one token, as it does every common one."""
        return self._tokenizer.count([word]) == [1]

    def _embed(self, texts: Sequence[str]) -> Floats:
        return self._runner.run(self._tokenizer.encode(texts, self._spec.max_tokens))


def _pool(pooling: Pooling, output: Floats, mask: NDArray[np.int64]) -> Floats:
    real = mask[:, :, None] > 0
    if output.ndim == 2:
        # Some ONNX exports pool inside the graph.
        vectors = output
    elif pooling == "cls":
        vectors = output[:, 0]
    elif pooling == "max":
        vectors = output.max(axis=1, where=real, initial=-np.inf)
    else:
        vectors = output.mean(axis=1, where=real)
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12), np.float32)
