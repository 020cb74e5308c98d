"""Puts a document's chunks in the form that Elasticsearch keeps, each able to stand as a passage."""

from bisect import bisect_left, bisect_right

from processors.text.language.clause_keys import clause_keys
from schemas.model.index import ChunkedDocument, DefinedTerm, LeadIn, StoredChunk

_MOST_TERMS = 8


def stored_chunks(document: ChunkedDocument) -> list[StoredChunk]:
    text, chunks, pages = document.text, document.analysis.chunks, document.page_starts
    starts = [chunk.start for chunk in chunks]
    terms = []
    for definition in document.analysis.definitions:
        # A definition is read back from the chunk that it starts in, and ends with it.
        ordinal = max(bisect_right(starts, definition.start) - 1, 0)
        start, end = max(definition.start, starts[ordinal]), min(definition.end, chunks[ordinal].end)
        terms.append(DefinedTerm(definition.term, ordinal, start, end, definition.clause, definition.page))
    defined = [list(chunk.defines) for chunk in chunks]
    for definition in document.analysis.definitions:
        for ordinal in range(bisect_right(starts, definition.start), bisect_left(starts, definition.end)):
            defined[ordinal].append(definition.term)
    return [
        StoredChunk(
            text=text[chunk.start : chunk.end],
            start=chunk.start,
            end=chunk.end,
            clause=chunk.clause,
            page=chunk.page,
            headings=chunk.headings,
            lead_in=LeadIn(
                chunk.lead_in[0], text[slice(*chunk.lead_in)], bisect_right(starts, chunk.lead_in[0]) - 1
            )
            if chunk.lead_in
            else None,
            clauses=chunk.clauses,
            page_breaks=pages[bisect_right(pages, chunk.start) : bisect_left(pages, chunk.end)],
            uses=tuple(terms[index] for index in chunk.uses[:_MOST_TERMS]),
            defines=tuple(dict.fromkeys(defines)),
            numbers=clause_keys([chunk.clause, *(number for _, number in chunk.clauses)]),
            quoted=chunk.quoted,
        )
        for chunk, defines in zip(chunks, defined, strict=True)
    ]
