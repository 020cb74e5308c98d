"""Trims and blanks spans of text."""

from collections.abc import Iterable

Span = tuple[int, int]


def trimmed(text: str, start: int, end: int) -> Span:
    """Returns the span without the white space at its ends. It is empty if it holds nothing else."""
    while start < end and text[start].isspace():
        start += 1
    while end > start and text[end - 1].isspace():
        end -= 1
    return start, end


def preceding(text: str, offset: int, length: int) -> str:
    return text[max(0, offset - length) : offset]


def blanked(text: str, spans: Iterable[Span]) -> str:
    """Returns the text with spaces in place of the spans, which may overlap."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(spans):
        if end > done:
            parts += text[done:start], " " * (end - max(start, done))
            done = end
    return "".join([*parts, text[done:]])


def squeezed(text: str) -> str:
    return " ".join(text.split())
