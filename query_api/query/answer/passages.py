"""Makes a search's passages from its candidates, each with the definitions of the terms that it uses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from query_api.candidates import Candidate
from query_api.permitted_index import PermittedIndex
from schemas.model.citations import Copy, DefinitionCitation, Passage
from schemas.model.index import ChunkKey


async def as_passages(candidates: Sequence[Candidate], index: PermittedIndex) -> list[Passage]:
    defining = await index.other_chunks(
        (each, term.ordinal) for each in candidates for term in each.chunk.uses
    )
    return [
        Passage(
            **dict(each.cite_whole()) | each.chunk.model_dump(include={"clause", "page", "headings"}),
            copies=tuple(
                Copy.model_validate(copy.cite_whole(), from_attributes=True) for copy in each.copies
            ),
            definitions=tuple(_definitions(each, defining)),
        )
        for each in candidates
    ]


def _definitions(candidate: Candidate, defining: dict[ChunkKey, Candidate]) -> Iterator[DefinitionCitation]:
    for term in candidate.chunk.uses:
        if found := defining.get(replace(candidate.key, ordinal=term.ordinal)):
            fields = dict(found.cite(term.start, term.end)) | {
                "clause": term.clause,
                "score": candidate.score,
            }
            yield DefinitionCitation(**fields, term=term.term)
