"""Candidates as passages, each with the definitions of the terms that it uses."""

from collections.abc import Sequence
from dataclasses import replace

from infra.stores import Indexes
from query_api.candidates import Candidate
from schemas.model.citations import Copy, DefinitionCitation, Passage
from schemas.model.index import ChunkKey, StoredChunk


async def passages(indexes: Indexes, candidates: Sequence[Candidate]) -> list[Passage]:
    # A definition lies in the passage's own revision, which has passed the gate.
    defining = await indexes.keywords.read(
        {replace(each.key, ordinal=term.ordinal) for each in candidates for term in each.chunk.uses}
    )
    return [
        Passage(
            **each.source(),
            **each.chunk.model_dump(include={"clause", "page", "start", "end", "text", "headings"}),
            copies=tuple(Copy.model_validate(copy.whole(), from_attributes=True) for copy in each.copies),
            definitions=_definitions(each, defining),
        )
        for each in candidates
    ]


def _definitions(
    candidate: Candidate, defining: dict[ChunkKey, StoredChunk]
) -> tuple[DefinitionCitation, ...]:
    cited = []
    for term in candidate.chunk.uses:
        key = replace(candidate.key, ordinal=term.ordinal)
        if key in defining:
            citation = replace(candidate, key=key, chunk=defining[key]).cite(term.start, term.end)
            cited.append(DefinitionCitation(**dict(citation) | {"clause": term.clause}, term=term.term))
    return tuple(cited)
