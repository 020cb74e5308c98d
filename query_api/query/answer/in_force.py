"""Puts the words in force first: for words that were changed, those that changed them."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from more_itertools import unique_everseen

from processors.text.language.words import words_of
from query_api.families.amending.resemblance import have_like_figures
from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.answer.changing_words import (
    MOST_CHANGES,
    changes_first,
    latest_marks,
    still_stands,
    words_of_change,
)
from query_api.query.answer.evidence import Evidence
from query_api.query.answer.labels import amendments_noted, coming_changes
from query_api.query.answer.renames import renames_asked_about
from query_api.query.rank.findings import Statement
from query_api.standing import Mark, Provision

# Each mark on a statement, with the words that made it.
Changes = Sequence[tuple[Mark, list[Statement]]]

# Words that do not apply are quoted only if the cross-encoder puts them this far above all of their family's that do.
_FAR_BETTER = 3
_CLEARLY_NEARER = 2
# Among this many best statements, a change answers as well as earlier words unless it is this far below them.
_RIVALS, _AS_GOOD = 3, 2.5


async def in_force(evidence: Evidence, families: Families, index: PermittedIndex) -> Evidence:
    statements, doubt = await _with_changes(evidence.closest, evidence.documents.topic, families, index)
    doubt = doubt if evidence.statements else None
    if evidence.statements:
        renames = await renames_asked_about(evidence.statements[0], evidence.documents.topic, families, index)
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
        marks = latest_marks(standing.marks_on(*each.place, standing.period[1])[::-1])
        made = [(mark, await words_of_change(mark.by, each, question, families, index)) for mark in marks]
        changes = _nearest_first(made, question)[:MOST_CHANGES]
        quoted += _in_order(each, changes, chosen, question)
        if each is chosen[0]:
            doubt = next(_doubts(each, changes, index), None)
    once = list(unique_everseen(quoted, _what_it_says))
    return sorted(once, key=lambda each: not each.passage.document.standing.is_asked_for), doubt


def _what_it_says(statement: Statement) -> Hashable:
    """Two copies of an amendment say the same."""
    standing = statement.passage.document.standing
    if not standing.provisions:
        return statement.passage.key, statement.span
    return min(standing.family), standing.begins(*statement.place), *words_of(statement.words)


def _in_order(
    changed: Statement, changes: Changes, chosen: Sequence[Statement], question: str
) -> list[Statement]:
    """Returns the statement after what overrides it, and before what only adds to it. A replaced one is left out."""
    standing, before, after = changed.passage.document.standing, list[Statement](), list[Statement]()
    is_gone = False
    for mark, words in changes:
        answers_too = any(one.passage.key == other.passage.key for one in words for other in chosen[:_RIVALS])
        is_likely = answers_too or any(have_like_figures(one.words, changed.words) for one in words)
        overrides = mark.effect != "added" and (mark.effect != "unclear" or is_likely)
        overrides &= not _is_beside_the_point(mark, changed, words, question)
        (before if overrides else after).extend(filter(still_stands, words))
        is_replaced = mark.effect == "replaced" and mark.ends(*changed.place)
        is_gone |= bool(is_replaced and words and mark.by.applies_on(standing.period[0]))
    if standing.is_asked_for and standing.provisions:
        return [changed, *before, *after]
    return [*before, *after] if is_gone and before else [*before, changed, *after]


def _is_beside_the_point(mark: Mark, changed: Statement, words: Sequence[Statement], question: str) -> bool:
    """Returns whether the question is about another part of the statement, such as the next definition."""
    (start, end), chunk = changed.place, changed.passage.chunk
    first, last = (min(max(at, start), end) - chunk.start for at in (mark.start, mark.end))
    asked = {word for word in words_of(question) if len(word) > 3}
    inside = asked & set(words_of(" ".join([chunk.text[first:last], *(each.words for each in words)])))
    outside = asked & set(
        words_of(f"{chunk.text[changed.span[0] : first]} {chunk.text[last : changed.span[1]]}")
    )
    return bool(outside - inside) and not inside - outside and last - first < (end - start) / 2


def _worth_quoting(statements: Sequence[Statement]) -> list[Statement]:
    wanted = [each for each in statements if each.is_wanted]
    if not statements or statements[0].is_wanted:
        return wanted
    best, family = statements[0], statements[0].passage.document.standing.family
    rivals = [each for each in wanted if each.passage.document.revision.address in family]
    was_dropped = not (best.passage.is_wanted or best.passage.handicap)
    if not was_dropped and any(each.relevance > best.relevance - _FAR_BETTER for each in rivals):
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

        def is_placed(provision: Provision) -> bool:
            return any(each.by == provision and each.effect != "unclear" for each in standing.marks)

        marks = [
            Mark(*statement.place, "unclear", provision)
            for rival, provision in stated
            if provision.address in standing.family and standing.begins(*statement.place) < provision.since
            if provision.address != document.revision.address
            if have_like_figures(rival.words, statement.words) or not is_placed(provision)
            if rival.relevance > statement.relevance - _AS_GOOD
            if provision not in standing.changes_to(*statement.place)
        ]
        document = replace(document, standing=replace(standing, marks=[*standing.marks, *marks]))
        return (
            replace(statement, passage=replace(statement.passage, document=document)) if marks else statement
        )

    return [*map(marked, best), *statements[_RIVALS:]]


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


def _doubts(best: Statement, changes: Changes, index: PermittedIndex) -> Iterator[str]:
    if not best.is_wanted and len(index.filters.documents or ()) != 1:
        yield "Nothing that is in force seems to answer this, so these words are from what is not."
    if any(not words for _, words in changes):
        yield "These words have been changed, and what changed them is not quoted here."
    if any(mark.effect == "unclear" for mark, _ in changes):
        yield "It is not clear whether the later document changes these words, so both are quoted."
