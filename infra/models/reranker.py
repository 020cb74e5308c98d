"""Scores how well each passage answers a query, with a cross-encoder."""

from collections.abc import Sequence

from infra.models.prepare import load_spec
from infra.models.runner import open_runner
from infra.models.source import Device, ModelSource
from infra.models.tokenizer import ModelTokenizer


class Reranker:
    """Scores texts, from any thread."""

    def __init__(self, source: ModelSource, device: Device = "auto", threads: int | None = None) -> None:
        spec = load_spec(source, "reranker")
        folder = source.prepared()
        self._max_tokens = spec.max_tokens
        self._tokenizer = ModelTokenizer(folder)
        self._runner = open_runner(folder, spec.pad_id, lambda logits, _: logits.reshape(-1), device, threads)

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """Returns a logit for each text. The query gets at most a quarter of the window, and the text the rest."""
        if not texts:
            return []
        query = self._tokenizer.shorten(query, self._max_tokens // 4)
        logits = self._runner.run(self._tokenizer.encode(texts, self._max_tokens, query))
        return [float(logit) for logit in logits]
