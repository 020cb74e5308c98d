"""Gives each candidate its document's standing, and holds back those whose words the question does not want."""

from collections.abc import Sequence
from dataclasses import replace

from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.words import split_words
from schemas.model.index import QueryTerms
from schemas.names import Address

# Taken off the score of words that do not apply, and of those for which the family has others that do.
_UNWANTED, _OUTDONE = 3, 12
_SHARED_WORDS, _BEST = 0.4, 5


def successors_unseen(candidates: Sequence[Candidate], families: Families) -> set[Address]:
    """Returns what applies in place of the best candidates' documents, where the search found none of it."""
    best = {each.document.revision.address for each in candidates[:_BEST]}
    wanted = {
        member
        for each in best
        for member in (families.of(each).principal(each), *families.of(each).choice.members)
    }
    return wanted - {each.document.revision.address for each in candidates}


async def with_standings(
    candidates: Sequence[Candidate], question: str, families: Families
) -> list[Candidate]:
    await families.meet(each.document for each in candidates)
    judged = [
        replace(each, document=await families.judged(each.document.revision.address)) for each in candidates
    ]
    return [
        replace(each, handicap=_handicap(each, judged, question)) if not each.is_wanted else each
        for each in judged
    ]


async def with_changed_clauses(
    candidates: Sequence[Candidate],
    terms: QueryTerms,
    named: Sequence[Address],
    families: Families,
    index: PermittedIndex,
) -> list[Candidate]:
    """Takes "clause 7 of the lease" to mean what an amendment says of that clause, and not the amendment's own."""
    amendments = (
        [await families.judged(each) for each in named if families.of(each).is_amendment(each)]
        if terms.clauses
        else []
    )
    others = {each.revision.address for each in amendments if not each.standing.is_asked_for}
    if not others or len(amendments) == len(named):
        return list(candidates)
    wanted = [
        (each, ordinal)
        for each in amendments
        for provision in each.standing.provisions
        if set(terms.clauses) & set(provision.targets)
        for ordinal in provision.ordinals
    ]
    has_it = any(each.exact and each.document.revision.address not in others for each in candidates)
    added = (
        {}
        if has_it
        else {
            key: replace(each, exact=True)
            for key, each in (await index.chunks_of(wanted)).items()
            if each.is_wanted
        }
    )
    kept = (
        replace(each, exact=False) if each.document.revision.address in others else each
        for each in candidates
    )
    return [*added.values(), *(each for each in kept if each.key not in added)]


def _handicap(unwanted: Candidate, candidates: Sequence[Candidate], question: str) -> float:
    family, words = unwanted.document.standing.family, set(words_of(unwanted.chunk.text))
    rivals = [
        set(words_of(e.chunk.text))
        for e in candidates
        if e.document.revision.address in family and e.is_wanted
    ]
    if any(len(words & each) >= _SHARED_WORDS * len(words | each) for each in rivals):
        return _OUTDONE
    # A policy is reworded, but a restated agreement keeps its words, so one that lacks these has dropped the term.
    if unwanted.document.manifest.lineage.role != "original" or not unwanted.document.standing.successors:
        return _UNWANTED
    asked = words & {word.key for word in split_words(question) if word.has_content}
    is_dropped = (
        rivals and asked.difference(*rivals) and len(asked) > max(len(asked & each) for each in rivals)
    )
    return 0 if is_dropped else _UNWANTED
