"""Cuts a chunk only where nothing of the meaning is lost: never inside a sentence's list, nor before a proviso.

A table's row is a statement, read and quoted with the table's header. So is an item of a long list of whole
sentences, with the list's lead-in.
"""

import re
from collections.abc import Iterator

from processors.text.history.openings import opening_at
from processors.text.language.sentences import sentences_in
from processors.text.language.spans import Span, squeezed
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
_SHORT_CLAUSE, _LONG_LIST = 600, 450
_LONGEST_HEADING_LINE = 16
_TABLE = re.compile(r"^(?:.* \| .*(?:\n+|$)(?:[-|: ]+\n)?){2,}", re.MULTILINE)
_LINE = re.compile(r"\S(?:.*\S)?")
_ROW = re.compile(r"^(?=.*\w).* \| .*", re.MULTILINE)


def split_statements(chunk: StoredChunk) -> list[Span]:
    """Returns the statements, as spans of the chunk's text."""
    return list(_with_headers(chunk))


def spelt_out_statements(chunk: StoredChunk, since: int = 0) -> dict[Span, str]:
    """Returns each statement's span and its words, from one reading of the chunk."""
    return {span: _spelt_out(chunk, span, header) for span, header in _with_headers(chunk, since).items()}


def whole_span(chunk: StoredChunk, since: int = 0) -> Span:
    """Returns the span of all of the statements, with the header of a table or list that they open with."""
    headers = _with_headers(chunk, since)
    spans = list(headers)
    return ((len(spans) > 1 and headers[spans[0]]) or spans[0])[0], spans[-1][1]


def body_start(chunk: StoredChunk) -> int:
    """Returns where a message's words start, below the lines that say who wrote it and when."""
    lines = chunk.text.split("\n")
    opening = opening_at([squeezed(each.lstrip("> \t")) for each in lines], 0)
    body = "\n".join(lines[opening.lines :]).lstrip("> \t\n") if opening else ""
    return len(chunk.text) - len(body) if body else 0


def header_of(chunk: StoredChunk, span: Span) -> Span | None:
    """Returns a row's header or an item's lead-in, unless it lies in an earlier chunk."""
    return _with_headers(chunk).get(span)


def spelt_out(chunk: StoredChunk, span: Span) -> str:
    """Returns a statement as the models read it: after its lead-in, or with each cell after its column's name."""
    return _spelt_out(chunk, span, header_of(chunk, span))


def _spelt_out(chunk: StoredChunk, span: Span, own_header: Span | None) -> str:
    text, lead_in = chunk.text[slice(*span)], chunk.lead_in.text if chunk.lead_in else ""
    header = chunk.text[slice(*own_header)] if own_header else lead_in
    names, cells = (each.strip("| ").split(" | ") for each in (header, text))
    if len(names) == len(cells) > 1:
        return "; ".join(f"{name}: {cell}" for name, cell in zip(names, cells, strict=True))
    return f"{header} {text}"


def _with_headers(chunk: StoredChunk, since: int = 0) -> dict[Span, Span | None]:
    # A quotation's label says whose words they are.
    found, at = dict[Span, Span | None](), body_start(chunk) if chunk.quoted else since
    tables = [each for each in _tables(chunk) if each[1][1] > at]
    for header, (start, end), rows in [*tables, (None, (len(chunk.text), 0), [])]:
        for span in _prose(chunk, at, start):
            found |= _items(chunk.text, *span)
        found |= dict.fromkeys(rows, header)
        at = end
    return found or {(0, len(chunk.text)): None}


def _items(text: str, start: int, end: int) -> dict[Span, Span | None]:
    lines = [line.span() for line in _LINE.finditer(text, start, end)]
    first = next((at for at, line in enumerate(lines) if _ITEM.match(text, line[0])), 0)
    items = lines[first:]
    stand_alone = all(_ITEM.match(text, line[0]) and is_finished(text[slice(*line)]) for line in items)
    if (
        end - start <= _LONG_LIST
        or len(items) < 2
        or not stand_alone
        or any(qualifies(text[a:b]) for a, b in items)
    ):
        return {(start, end): None}
    return dict.fromkeys(items, (start, lines[first - 1][1]) if first else None)


def _tables(chunk: StoredChunk) -> Iterator[tuple[Span | None, Span, list[Span]]]:
    """Yields each table's header, its whole span and its other rows."""
    for table in _TABLE.finditer(chunk.text) if " | " in chunk.text else ():
        rows = [row.span() for row in _ROW.finditer(chunk.text, *table.span())]
        if table.start() == 0 and chunk.lead_in and " | " in chunk.lead_in.text:
            yield None, table.span(), rows
        elif len(rows) > 1:
            yield rows[0], table.span(), rows[1:]


def _prose(chunk: StoredChunk, since: int, until: int) -> list[Span]:
    text, spans = chunk.text, list[Span]()
    listing, below = False, _below_headings(chunk, since, until)
    if below and chunk.clause and len(chunk.clauses) <= 2 and len(text) <= _SHORT_CLAUSE:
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


def _below_headings(chunk: StoredChunk, start: int, end: int) -> list[Span]:
    spans = sentences_in(chunk.text, start, end)
    while (
        spans
        and chunk.text.startswith("\n", spans[0][1])
        and _is_heading(chunk.text[slice(*spans[0])], chunk)
    ):
        del spans[0]
    return spans


def _is_heading(line: str, chunk: StoredChunk) -> bool:
    return any(
        line.endswith(each) and len(line) - len(each) < _LONGEST_HEADING_LINE for each in chunk.headings
    )
