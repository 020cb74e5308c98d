"""Everything that is read from a document's text: its chunks, definitions, outline and card."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Protocol

from processors.text.sentences import sentences, trimmed
from schemas.text import Analysis, Card, Chunk, ParsedText


class Window(Protocol):
    @property
    def size(self) -> int: ...

    def count(self, texts: Sequence[str]) -> list[int]: ...


def analyse(parsed: ParsedText, window: Window, name: str) -> Analysis:
    text = parsed.text
    packed: list[tuple[int, int]] = []
    for start, end in sentences(text):
        if packed and end - packed[-1][0] <= 900:
            packed[-1] = (packed[-1][0], end)
        else:
            packed.append((start, end))
    chunks = tuple(
        Chunk(a, b, None, bisect_right(parsed.page_starts, a) or None, (), " ".join(text[a:b].split()))
        for span in packed
        for a, b in _fitted(text, *span, window)
    )
    return Analysis(Card(parsed.title or name, (), None, None, ""), chunks, (), ())


def _fitted(text: str, start: int, end: int, window: Window) -> Iterator[tuple[int, int]]:
    start, end = trimmed(text, start, end)
    if end - start > 1 and window.count([text[start:end]])[0] > window.size:
        middle = (start + end) // 2
        yield from _fitted(text, start, middle, window)
        yield from _fitted(text, middle, end, window)
    elif start < end:
        yield start, end
