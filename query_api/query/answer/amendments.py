"""Answers "what did the second amendment change?" with that amendment's changes."""

from collections.abc import Sequence

from processors.text.language.spans import trimmed
from query_api.families.asking.choice import how_well_called
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.evidence import Evidence
from query_api.query.models import Status
from query_api.query.parse.words import split_words
from query_api.query.rank.findings import Statement
from query_api.query.resolve.documents import ResolvedDocuments
from schemas.names import Address

NO_SUCH_AMENDMENT = "No amendment that you can read has that number."
_ASKING = """change changed changes alter altered amend amended vary varied effect add added delete deleted agree agreed
    say says summarise summarize summary agreement contract exactly actually made make"""
_ASKING_WORDS = frozenset(_ASKING.split())
_CHARACTERS, _MOST_AMENDMENTS = 4000, 4


def amendments_to_list(
    documents: ResolvedDocuments, families: Families, found: Sequence[Address]
) -> list[Address]:
    """Returns the amendments whose changes it asks for, all of them. It may be about any document of `found`."""
    asked = families.asked
    own = {word.key for word in split_words(" ".join(asked.phrases))}
    rest = [
        word
        for word in split_words(documents.topic)
        if word.has_content and word.key not in _ASKING_WORDS | own
    ]
    lineages = [member.lineage for each in found for member in families.of(each).members.values()]
    names = {word for each in lineages for word in (*each.subject, *each.letterhead)}
    if any(word.key.removesuffix("s") not in names for word in rest) or (rest and asked.is_on_a_point):
        return []
    if asked.kind == "amendment":
        chosen = {
            member: families.of(each).members[member]
            for each in found
            for member in families.of(each).choice.members
        }
        # Any amendment may be called one.
        fit = {
            each: asked.noun != "amendment" and how_well_called(manifest, asked.noun)
            for each, manifest in chosen.items()
        }
        return [each for each in chosen if fit[each] == max(fit.values())]
    return (
        [member for each in found for member in families.of(each).amendments_of(each)]
        if asked.kind == "all" and len(found) == 1
        else []
    )


def lacks_the_amendment(documents: ResolvedDocuments, families: Families) -> bool:
    """Returns whether it asks for an amendment by its number, of documents that have no such one."""
    asked, named = families.asked, documents.named
    is_numbered = asked.kind == "amendment" and bool(asked.asks_for_changes and asked.number and named)
    return is_numbered and not any(
        family.choice.members or any(e.lineage.number == asked.number for e in family.members.values())
        for family in map(families.of, named)
    )


async def list_changes(
    amendments: Sequence[Address], documents: ResolvedDocuments, families: Families, index: PermittedIndex
) -> Evidence:
    chosen = [await families.judged(each) for each in amendments[:_MOST_AMENDMENTS]]
    statements, is_cut = list[Statement](), False
    for document in chosen:
        provisions = document.standing.provisions
        # Beside instructions, what merely states a term is mostly about the amendment itself.
        provisions = sorted(provisions, key=lambda each: not each.instructs)
        chunks = await index.chunks_of(
            (document, ordinal) for each in provisions for ordinal in each.ordinals
        )
        for each in provisions:
            if sum(one.span[1] - one.span[0] for one in statements) < _CHARACTERS * (
                chosen.index(document) + 1
            ) / len(chosen):
                for passage in (chunks[key] for key in sorted(chunks) if key.ordinal in each.ordinals):
                    text, start = passage.chunk.text, passage.chunk.start
                    span = trimmed(text, max(each.start - start, 0), min(each.end - start, len(text)))
                    statements += [Statement(passage, span, text[slice(*span)])] * (span[0] < span[1])
            else:
                is_cut = True
    notes = ["These are the first of its changes, and not all of them."] * is_cut
    is_ambiguous = len({min(each.standing.family) for each in chosen}) > 1 or len(amendments) > len(chosen)
    notes += [f"{len(amendments)} amendments fit. Which do you mean? Name a party or a date."] * is_ambiguous
    status: Status = (
        "not_found" if not statements else "unsure" if is_ambiguous or documents.lacks_a_name else "answered"
    )
    passages = list({each.passage.key: each.passage for each in statements}.values())
    return Evidence(documents, status, statements, notes, passages, is_ambiguous)
