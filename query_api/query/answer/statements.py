"""Cuts a chunk only where nothing of the meaning is lost: never inside a list, nor before a proviso."""

import re

from processors.text.language.sentences import sentences
from processors.text.language.spans import Span
from schemas.model.index import StoredChunk

_FINISHED = re.compile(r"[.!?。！？][\"'”’)\]*」』）]*$")
_ITEM = re.compile(r"\(\w{1,5}\)|\w{1,3}[.)]\s|[-•●▪◦*]\s")
_QUALIFIES = re.compile(
    r"""(?:\(\w{1,5}\)\s*|[\d.]+\s+)?(?:however|but|unless|except|provided|nevertheless|nonetheless|save
      | otherwise|if|subject\ to
      | [^\n]{0,200}?\b(?:(?:does|do|shall|will)\ not\ apply|required\ for\ (?:any\ )?such)
      | notwithstanding\ (?:the|this|that|anything)\ (?:foregoing|above|preceding)
      | (?:the\ (?:foregoing|preceding|above)|this|that|these|those|such|it|they)\b
        [^.]{0,60}?\b(?:not|no|only|unless|except)
      | ただし|但し)(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
# Anything shorter is a heading or a number.
_SHORTEST = 32
_SHORT_CLAUSE = 600
_LONGEST_HEADING_LINE = 16


def split_statements(chunk: StoredChunk) -> list[Span]:
    """Returns the statements, as spans of the chunk's text."""
    text, spans = chunk.text, list[Span]()
    listing, below = False, _below_headings(chunk)
    if chunk.clause and len(chunk.clauses) <= 2 and len(text) <= _SHORT_CLAUSE:
        # Any of its sentences may be a condition of another.
        return [(below[0][0], below[-1][1])]
    for start, end in below:
        last = text[slice(*spans[-1])] if spans else ""
        is_item = listing and bool(_ITEM.match(text, start))
        if spans and (
            is_item
            or len(last) < _SHORTEST
            or _is_heading(last.rstrip("."), chunk)
            or not is_finished(last)
            or qualifies(text[start:end])
        ):
            spans[-1] = (spans[-1][0], end)
        else:
            spans.append((start, end))
            listing = False
        listing = listing or text[end - 1] in ":：—"
    return spans


def is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text[-8:]))


def qualifies(sentence: str) -> bool:
    """Returns whether the sentence limits or undoes the one before it."""
    return bool(_QUALIFIES.match(sentence))


def _below_headings(chunk: StoredChunk) -> list[Span]:
    spans = sentences(chunk.text)
    while (
        len(spans) > 1
        and _is_heading(chunk.text[slice(*spans[0])], chunk)
        and chunk.text[spans[0][1]] == "\n"
    ):
        del spans[0]
    return spans


def _is_heading(line: str, chunk: StoredChunk) -> bool:
    return any(
        line.endswith(each) and len(line) - len(each) < _LONGEST_HEADING_LINE for each in chunk.headings
    )
