"""Joins the lines that a mailer wrapped and marked as "format=flowed" (RFC 3676)."""

from collections.abc import Iterator


def unflow(text: str, *, drops_spaces: bool) -> str:
    """With `drops_spaces`, the space that marks a wrapped line is no part of the text."""
    return "\n".join(
        f"{'>' * depth} {words}" if depth else words for depth, words in _lines(text, drops_spaces)
    )


def _lines(text: str, drops_spaces: bool) -> Iterator[tuple[int, str]]:
    depth, pieces = 0, list[str]()
    for line in text.split("\n"):
        marks = len(line) - len(line.lstrip(">"))
        words = line[marks:].removeprefix(" ")
        if pieces and (marks != depth or words == "-- "):
            yield depth, "".join(pieces)
            pieces = []
        depth, goes_on = marks, words.endswith(" ") and words != "-- "
        pieces.append(words[:-1] if goes_on and drops_spaces else words)
        if not goes_on:
            yield depth, "".join(pieces)
            pieces = []
    if pieces:
        yield depth, "".join(pieces)
