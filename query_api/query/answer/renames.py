"""Finds the changes of the parties, for a question about who they are."""

import re

from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.changing_words import words_of_change
from query_api.query.rank.findings import Statement

_ASKS_WHO = re.compile(
    r"""\bcounterpart(?:y|ies)\b|\b(?:still|now)\ (?:called|named)|\brenamed|\b(?:new|legal|current|its|their)\ name\b
      | \bwhich\ (?:\w+\ )?(?:entity|company)\ is|\bwho(?:'s|\ is|\ are)\ (?:the|our)\ (?:parties|\w+(?:or|ee)|landlord
            |tenant|supplier|customer|provider)\b""",
    re.IGNORECASE | re.VERBOSE,
)


async def renames_asked_about(
    best: Statement, question: str, families: Families, index: PermittedIndex
) -> list[Statement]:
    """Returns the changes of the parties, the latest first. They are to no one clause, so little leads to them."""
    if not _ASKS_WHO.search(question):
        return []
    family = families.of(best.passage.document.revision.address)
    amendments = [await families.judged(each) for each in family.members if family.is_amendment(each)]
    return [
        words
        for each in reversed(amendments)
        for provision in each.standing.provisions
        if provision.renames and each.standing.is_wanted(provision.start, provision.end)
        for words in await words_of_change(provision, best, question, families, index)
    ]
