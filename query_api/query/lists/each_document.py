"""Finds, in each document, the statement that speaks of a subject, if any does."""

from collections.abc import Collection
from dataclasses import replace

from more_itertools import map_reduce

from processors.text.terms.linear import hashes_of
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.asked_terms import subject_of
from query_api.query.parse.thesaurus import synonyms
from query_api.query.parse.words import split_words
from query_api.query.rank.cross_encoder import CrossEncoderQueue
from query_api.query.rank.findings import Statement
from query_api.query.resolve.documents import ResolvedDocuments
from query_api.query.retrieve.fusion import fuse
from query_api.query.retrieve.query_terms import query_terms
from schemas.model.conditions import AllOf, Among, Condition, NotAmong
from schemas.names import Address, document_key, hash63

# Each round leaves out the documents that the earlier ones met, so that a long contract crowds out no other.
_ROUNDS, _CHUNKS_A_ROUND, _CHUNKS_A_DOCUMENT = 6, 150, 3
_MOST_READ, _RELEVANT = 48, 0.5


async def search_each(
    subject: str,
    within: Collection[Address] | None,
    families: Families,
    index: PermittedIndex,
    cross_encoder: CrossEncoderQueue,
) -> list[Statement]:
    """A statement counts if it has all of the subject's words, or if the cross-encoder finds that it answers."""
    wanted = {
        one for word in split_words(subject_of(subject)) if word.has_content for one in hashes_of(word.key)
    }
    related = wanted | {one for each in synonyms(subject) for one in hashes_of(each)}
    terms = query_terms(ResolvedDocuments(subject, subject, interpret=True), within=True)
    only: list[Condition] = [] if within is None else [Among("document", _hashes(within))]
    matches, near, met = list[Statement](), list[Statement](), set[Address]()
    for round_ in range(_ROUNDS if within is None or within else 0):
        alpha = 0 if round_ else 0.5
        where = AllOf((*only, NotAmong("document", _hashes(met))))
        found = await index.search(terms, alpha, _CHUNKS_A_ROUND, where, lambda a, b, w=alpha: fuse(a, b, w))  # type: ignore[misc]
        await families.meet(each.document for each in found)
        before = len(matches)
        for address, passages in map_reduce(found, lambda each: each.document.revision.address).items():
            met.add(address)
            document = await families.judged(address)
            statements = _in_force(
                [replace(each, document=document) for each in passages[:_CHUNKS_A_DOCUMENT]]
            )
            said = [(each, set(hashes_of(_with_heading(each)))) for each in statements]
            whole = next((each for each, words in said if wanted and wanted <= words), None)
            matches += [whole] if whole else []
            near += [max(said, key=lambda each: len(each[1] & related))[0]] if said and not whole else []
        if len(found) < _CHUNKS_A_ROUND or (len(matches) == before and len(near) >= _MOST_READ):
            break
    read = near[:_MOST_READ]
    texts = [each.passage.captioned(each.words) for each in read]
    logits = await cross_encoder.logits(terms.for_models, texts, index.degraded) or []
    return matches + [each for each, logit in zip(read, logits, strict=False) if logit >= _RELEVANT]


def _in_force(passages: list[Candidate]) -> list[Statement]:
    statements = (each for passage in passages for each in Statement.each_of(passage) if each.is_wanted)
    return [each for each in statements if each.passage.document.standing.validity(*each.place) != "deleted"]


def _with_heading(statement: Statement) -> str:
    return " ".join([*statement.passage.chunk.headings[-1:], statement.words])


def _hashes(addresses: Collection[Address]) -> set[int]:
    return {hash63(document_key(*each)) for each in addresses}
