"""Puts the words in force first: for words that were changed, those that changed them."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from more_itertools import unique_everseen

from processors.text.language.spans import Span, trimmed
from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.families.families import Families
from query_api.families.resemblance import have_like_figures
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.evidence import Evidence
from query_api.query.answer.labels import amendments_noted, coming_changes
from query_api.query.rank.findings import Statement
from query_api.query.rank.statements import spelt_out, spelt_out_statements
from query_api.standing import Mark, Provision

# Each mark on a statement, with the words that made it.
Changes = Sequence[tuple[Mark, list[Statement]]]

_ASKS_WHO = re.compile(
    r"""\bcounterpart(?:y|ies)\b|\b(?:still|now)\ (?:called|named)|\brenamed|\b(?:new|legal|current|its|their)\ name\b
      | \bwhich\ (?:\w+\ )?(?:entity|company)\ is|\bwho(?:'s|\ is|\ are)\ (?:the|our)\ (?:parties|\w+(?:or|ee)|landlord
            |tenant|supplier|customer|provider)\b""",
    re.IGNORECASE | re.VERBOSE,
)
# Words that do not apply are quoted only if the cross-encoder puts them this far above all of their family's that do.
_FAR_BETTER = 3
# A change up to this long is quoted whole, and of a longer one the statements that bear on the question.
_WHOLE_CHANGE, _MOST_STATEMENTS = 1000, 2
_MOST_READ, _MOST_CHANGES, _CLEARLY_NEARER = 8, 4, 2
# Among this many best statements, a change answers as well as earlier words unless it is this far below them.
_RIVALS, _AS_GOOD = 3, 2.5


async def in_force(evidence: Evidence, families: Families, index: PermittedIndex) -> Evidence:
    statements, doubt = await _with_changes(evidence.closest, evidence.documents.topic, families, index)
    doubt = doubt if evidence.statements else None
    if evidence.statements and _ASKS_WHO.search(evidence.documents.topic):
        renames = await _renames(evidence.statements[0], evidence.documents.topic, families, index)
        statements = list(unique_everseen([*renames, *statements], _what_it_says))
    coming = dict(coming_changes(statements if evidence.statements else ()))
    if evidence.documents.task == "summary":
        coming.update(amendments_noted(evidence.closest, families))
    wanted = [
        each
        for each in evidence.passages
        if each.is_wanted or any(one.passage.key == each.key for one in statements)
    ]
    return replace(
        evidence,
        status="unsure" if doubt else evidence.status,
        closest=statements,
        notes=[*evidence.notes, *coming],
        passages=wanted,
        considered=(await changes_first(evidence.considered, families, index))[: len(evidence.considered)],
        doubt=doubt,
        noted=list(coming.values()),
    )


async def _with_changes(
    statements: Sequence[Statement], question: str, families: Families, index: PermittedIndex
) -> tuple[list[Statement], str | None]:
    """Takes the statements best first. Returns them with their changes, and any doubt about the best."""
    quoted, doubt, chosen = list[Statement](), None, _with_rivals(_worth_quoting(statements))
    for each in chosen:
        standing = each.passage.document.standing
        marks = _latest(standing.marks_on(*each.place, standing.period[1])[::-1])
        made = [(mark, await _words_of(mark.by, each, question, families, index)) for mark in marks]
        changes = _nearest_first(made, question)[:_MOST_CHANGES]
        quoted += _in_order(each, changes, chosen)
        if each is chosen[0]:
            doubt = next(_doubts(each, changes, index), None)
    once = list(unique_everseen(quoted, _what_it_says))
    return sorted(once, key=lambda each: not each.passage.document.standing.is_asked_for), doubt


async def _renames(
    best: Statement, question: str, families: Families, index: PermittedIndex
) -> list[Statement]:
    """Returns the changes of the parties, the latest first. They are to no one clause, so little leads to them."""
    family = families.of(best.passage.document.revision.address)
    amendments = [await families.judged(each) for each in family.members if family.is_amendment(each)]
    return [
        words
        for each in reversed(amendments)
        for provision in each.standing.provisions
        if provision.renames and each.standing.is_wanted(provision.start, provision.end)
        for words in await _words_of(provision, best, question, families, index)
    ]


def _what_it_says(statement: Statement) -> Hashable:
    """Two copies of an amendment say the same."""
    standing = statement.passage.document.standing
    if not standing.provisions:
        return statement.passage.key, statement.span
    return min(standing.family), standing.begins(*statement.place), *words_of(statement.words)


async def changes_first(
    passages: Sequence[Candidate], families: Families, index: PermittedIndex
) -> list[Candidate]:
    """Returns the passages, each after those that changed it."""
    ordered = list[Candidate]()
    for each in passages:
        standing = each.document.standing
        marks = standing.marks_on(each.chunk.start, each.chunk.end, standing.period[1])[::-1]
        for mark in _latest([mark for mark in marks if mark.effect != "added"])[
            : _MOST_CHANGES * each.is_wanted
        ]:
            ordered += (await _chunks(mark.by, each, families, index))[:_MOST_STATEMENTS]
        ordered.append(each)
    return list(unique_everseen(ordered, lambda each: each.key))


def _in_order(changed: Statement, changes: Changes, chosen: Sequence[Statement]) -> list[Statement]:
    """Returns the statement after what overrides it, and before what only adds to it. A replaced one is left out."""
    standing, before, after = changed.passage.document.standing, list[Statement](), list[Statement]()
    is_gone = False
    for mark, words in changes:
        answers_too = any(one.passage.key == other.passage.key for one in words for other in chosen[:_RIVALS])
        is_likely = answers_too or any(have_like_figures(one.words, changed.words) for one in words)
        overrides = mark.effect != "added" and (mark.effect != "unclear" or is_likely)
        (before if overrides else after).extend(filter(_stands, words))
        is_replaced = mark.effect == "replaced" and mark.ends(*changed.place)
        is_gone |= bool(is_replaced and words and mark.by.applies_on(standing.period[0]))
    if standing.is_asked_for and standing.provisions:
        return [changed, *before, *after]
    return [*before, *after] if is_gone and before else [*before, changed, *after]


def _worth_quoting(statements: Sequence[Statement]) -> list[Statement]:
    wanted = [each for each in statements if each.is_wanted]
    if not statements or statements[0].is_wanted:
        return wanted
    best, family = statements[0], statements[0].passage.document.standing.family
    rivals = [each for each in wanted if each.passage.document.revision.address in family]
    if any(each.relevance > best.relevance - _FAR_BETTER for each in rivals):
        return wanted
    return [each for each in statements if each.is_wanted or each.passage.document == best.passage.document]


def _with_rivals(statements: list[Statement]) -> list[Statement]:
    """Takes a change that names no clause to change, perhaps, earlier words that answer the same question."""
    best = statements[:_RIVALS]
    stated = [
        (each, provision)
        for each in best
        for provision in each.passage.document.standing.provisions
        if provision.is_vague and provision.start < each.place[1] and each.place[0] < provision.end
    ]

    def marked(statement: Statement) -> Statement:
        document, standing = statement.passage.document, statement.passage.document.standing
        marks = [
            Mark(*statement.place, "unclear", provision)
            for rival, provision in stated
            if provision.address in standing.family and standing.begins(*statement.place) < provision.since
            if rival.relevance > statement.relevance - _AS_GOOD
            if provision not in standing.changes_to(*statement.place)
        ]
        document = replace(document, standing=replace(standing, marks=[*standing.marks, *marks]))
        return (
            replace(statement, passage=replace(statement.passage, document=document)) if marks else statement
        )

    return [*map(marked, best), *statements[_RIVALS:]]


def _latest(marks: Sequence[Mark]) -> list[Mark]:
    """Takes the marks latest first, and returns one for each provision, the strongest that it has."""
    strongest = {mark.by: mark for mark in sorted(marks, key=lambda mark: mark.effect != "added")}
    each_once = [strongest[by] for by in dict.fromkeys(mark.by for mark in marks)]
    return sorted(each_once, key=lambda mark: (mark.effect == "added", mark.effect == "unclear"))[:_MOST_READ]


def _nearest_first(changes: Changes, question: str) -> Changes:
    """Of several changes that all stand, as to the parts of a schedule, puts first the one that is asked about."""
    asked = {word for word in words_of(question) if len(word) > 3}

    def shared(words: list[Statement]) -> int:
        are_as_made = all(not e.passage.document.standing.changes_to(*e.place) for e in words)
        return len(asked & {word for each in words for word in words_of(each.words)}) * are_as_made

    best = max(changes, key=lambda change: shared(change[1]), default=None)
    if best is None or shared(best[1]) < shared(changes[0][1]) + _CLEARLY_NEARER:
        return changes
    return [
        (replace(best[0], effect="edited") if best[0].effect == "added" else best[0], best[1]),
        *(each for each in changes if each is not best),
    ]


def _stands(statement: Statement) -> bool:
    standing = statement.passage.document.standing
    return not any(
        mark.ends(*statement.place) for mark in standing.marks_on(*statement.place, standing.period[0])
    )


def _doubts(best: Statement, changes: Changes, index: PermittedIndex) -> Iterator[str]:
    if not best.is_wanted and len(index.filters.documents or ()) != 1:
        yield "Nothing that is in force seems to answer this, so these words are from what is not."
    if any(not words for _, words in changes):
        yield "These words have been changed, and what changed them is not quoted here."
    if any(mark.effect == "unclear" for mark, _ in changes):
        yield "It is not clear whether the later document changes these words, so both are quoted."


async def _chunks(
    by: Provision, changed: Candidate, families: Families, index: PermittedIndex
) -> list[Candidate]:
    document = await families.judged(by.address)
    found = await index.chunks_of((document, ordinal) for ordinal in by.ordinals)
    return [replace(found[key], score=changed.score) for key in sorted(found)]


async def _words_of(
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

    return sorted(filter(_stands, parts), key=nearness, reverse=True)[:_MOST_STATEMENTS]


def _statement(passage: Candidate, changed: Statement, span: Span) -> Statement:
    text = passage.chunk.text
    span = trimmed(text, min(max(span[0], 0), len(text)), max(min(span[1], len(text)), 0))
    return Statement(passage, span, spelt_out(passage.chunk, span), changed.relevance, changed.share)
