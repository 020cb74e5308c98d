"""Measures how much text the embedder reads at once, for the chunker, which never runs the model."""

from collections.abc import Sequence

from infra.heartbeat import beat
from infra.models.prepare import load_spec
from infra.models.source import ModelSource
from infra.models.tokenizer import ModelTokenizer


class ModelWindow:
    def __init__(self, tokenizer: ModelTokenizer, size: int) -> None:
        self._tokenizer = tokenizer
        # The tokens of text that fit beside the special tokens and the passage prefix.
        self.size = size

    def count(self, texts: Sequence[str]) -> list[int]:
        """Counts the tokens in each text, however long it is."""
        beat()
        return self._tokenizer.count(texts)


def load_window(source: ModelSource) -> ModelWindow:
    spec = load_spec(source, "embedder")
    tokenizer = ModelTokenizer(source.prepared())
    [overhead] = tokenizer.encode([spec.passage_prefix], spec.max_tokens)
    return ModelWindow(tokenizer, spec.max_tokens - len(overhead))
