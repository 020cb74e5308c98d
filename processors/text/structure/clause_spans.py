"""Finds a clause in a document that has been chunked."""

from collections.abc import Sequence

from processors.text.language.clause_keys import clause_key, clause_keys
from processors.text.language.spans import Span
from schemas.model.text import Chunk


def clause_span(text: str, chunks: Sequence[Chunk], clause: str) -> Span | None:
    """Returns the span from where the clause starts to where the next one that is no part of it starts."""
    key, start = clause_key(clause), None
    for chunk in chunks:
        for offset, number in chunk.clauses or [(chunk.start, chunk.clause or "")]:
            inside = key in clause_keys([number])
            if inside and start is None:
                start = offset
            elif start is not None and not inside:
                return start, start + len(text[start:offset].rstrip())
    return None if start is None else (start, len(text))
