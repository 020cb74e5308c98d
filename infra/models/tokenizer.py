"""Runs a model's tokenizer, with none of the padding or truncation that its file may ask for."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Encoding, Tokenizer, Truncation

from infra.models.spec import TOKENIZER


class ModelTokenizer:
    def __init__(self, folder: Path) -> None:
        tokenizer = Tokenizer.from_file(folder / TOKENIZER)
        tokenizer.padding = None
        tokenizer.truncation = None
        self._compiled = tokenizer.compile()

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(encoding) for encoding in self._bare(texts)]

    def encode(self, texts: Sequence[str], limit: int, query: str | None = None) -> list[Encoding]:
        """Returns each text as the model reads it, after the query if there is one, cut to `limit` tokens."""
        inputs = [_valid(text) if query is None else (_valid(query), _valid(text)) for text in texts]
        # A "[SEP]" in a document is the document's text, and must not act as the model's separator.
        return self._compiled.encode_batch(inputs, encode_special_tokens=True, truncation=Truncation(limit))

    def shorten(self, text: str, limit: int) -> str:
        ids = self._bare([text])[0].ids
        return text if len(ids) <= limit else self._compiled.decode(ids[:limit])

    def _bare(self, texts: Sequence[str]) -> list[Encoding]:
        inputs = [_valid(text) for text in texts]
        return self._compiled.encode_batch(inputs, add_special_tokens=False, encode_special_tokens=True)


def _valid(text: str) -> str:
    # JSON can carry half of a surrogate pair, which the tokenizer refuses.
    return text if text.isascii() else text.encode(errors="replace").decode()
