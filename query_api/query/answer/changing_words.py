"""Fetches the words by which an amendment made a change."""

from collections.abc import Sequence
from dataclasses import replace

from more_itertools import unique_everseen

from processors.text.language.spans import Span, trimmed
from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.rank.findings import Statement
from query_api.query.rank.statements import spelt_out, spelt_out_statements
from query_api.standing import Mark, Provision

# A change up to this long is quoted whole, and of a longer one the statements that bear on the question.
_WHOLE_CHANGE, _MOST_STATEMENTS = 1000, 2
_MOST_READ, MOST_CHANGES = 8, 4


async def changes_first(
    passages: Sequence[Candidate], families: Families, index: PermittedIndex
) -> list[Candidate]:
    """Returns the passages, each after those that changed it."""
    ordered = list[Candidate]()
    for each in passages:
        standing = each.document.standing
        marks = standing.marks_on(each.chunk.start, each.chunk.end, standing.period[1])[::-1]
        for mark in latest_marks([mark for mark in marks if mark.effect != "added"])[
            : MOST_CHANGES * each.is_wanted
        ]:
            ordered += (await _chunks(mark.by, each, families, index))[:_MOST_STATEMENTS]
        ordered.append(each)
    return list(unique_everseen(ordered, lambda each: each.key))


async def words_of_change(
    by: Provision, changed: Statement, question: str, families: Families, index: PermittedIndex
) -> list[Statement]:
    chunks = await _chunks(by, changed.passage, families, index)
    whole = [
        _statement(each, changed, (by.start - each.chunk.start, by.end - each.chunk.start)) for each in chunks
    ]
    if by.end - by.start <= _WHOLE_CHANGE:
        return [each for each in whole if each.span[0] < each.span[1]]
    parts = [
        _statement(each.passage, changed, (max(start, each.span[0]), min(end, each.span[1])))
        for each in whole
        for start, end in spelt_out_statements(each.passage.chunk)
        if start < each.span[1] and each.span[0] < end
    ]
    asked, old = set(words_of(question)), set(words_of(changed.words))

    def nearness(part: Statement) -> float:
        words = set(words_of(part.words))
        return len(words & old) / len(words | old) + len(words & asked) / len(asked | {""}) / 2

    return sorted(filter(still_stands, parts), key=nearness, reverse=True)[:_MOST_STATEMENTS]


def latest_marks(marks: Sequence[Mark]) -> list[Mark]:
    """Takes the marks latest first, and returns one for each provision, the strongest that it has."""
    strongest = {mark.by: mark for mark in sorted(marks, key=lambda mark: mark.effect != "added")}
    each_once = [strongest[by] for by in dict.fromkeys(mark.by for mark in marks)]
    return sorted(each_once, key=lambda mark: (mark.effect == "added", mark.effect == "unclear"))[:_MOST_READ]


def still_stands(statement: Statement) -> bool:
    standing = statement.passage.document.standing
    return not any(
        mark.ends(*statement.place) for mark in standing.marks_on(*statement.place, standing.period[0])
    )


async def _chunks(
    by: Provision, changed: Candidate, families: Families, index: PermittedIndex
) -> list[Candidate]:
    document = await families.judged(by.address)
    found = await index.chunks_of((document, ordinal) for ordinal in by.ordinals)
    return [replace(found[key], score=changed.score) for key in sorted(found)]


def _statement(passage: Candidate, changed: Statement, span: Span) -> Statement:
    text = passage.chunk.text
    span = trimmed(text, min(max(span[0], 0), len(text)), max(min(span[1], len(text)), 0))
    return Statement(passage, span, spelt_out(passage.chunk, span), changed.relevance, changed.share)
