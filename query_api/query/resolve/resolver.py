"""Weighs the documents that a question may be about, from its names, its words and the conversation so far."""

from collections.abc import Set
from dataclasses import replace

from query_api.families.families import Families
from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion, parse
from query_api.query.parse.tasks import task_of
from query_api.query.parse.words import Word, has_content, remove_words
from query_api.query.resolve.documents import ResolvedDocuments, ResolvedName
from query_api.query.resolve.follow_ups import as_follow_up
from query_api.query.resolve.in_families import in_families
from query_api.query.resolve.names import NameMatcher
from query_api.query.resolve.strangers import strangers
from query_api.query.resolve.weights import weigh_documents
from schemas.model.conversations import Turn

_NEAREST = 5


async def resolve_in_families(
    question: ParsedQuestion, index: PermittedIndex, families: Families, last_turn: Turn | None = None
) -> ResolvedDocuments:
    documents = await resolve(question, index, last_turn)
    if documents.missing and families.asked.phrases:
        # No card need say "second" or "2024 letter", since that tells only which member of a family is meant.
        plain = await parse(families.asked.without_its_phrases(question.text), index)
        documents = await resolve(plain, index, last_turn)
    documents = await in_families(documents, families, index)
    return await _without_the_version(documents, families, index) if families.asked.phrases else documents


async def _without_the_version(
    documents: ResolvedDocuments, families: Families, index: PermittedIndex
) -> ResolvedDocuments:
    """Drops "in 2024" or "the old" from what is looked for, unless it picks no version and may be a row of a table."""
    near = await index.documents(
        [*documents.pointed_to, *list(documents.weights)[:_NEAREST] * (not documents.found)]
    )
    await families.meet(near.values())
    if not any(len(families.of(each).members) > 1 or families.of(each).choice.members for each in near):
        return documents
    topic, wording = map(families.asked.subject_of, (documents.topic, documents.wording))
    if not (has_content(topic) and has_content(wording)):
        return documents
    return replace(
        documents, topic=topic, wording=wording, strangers=strangers(await parse(wording, index), index)
    )


async def resolve(
    question: ParsedQuestion, index: PermittedIndex, last_turn: Turn | None = None
) -> ResolvedDocuments:
    if not question.interpret:
        return ResolvedDocuments(question.text, question.text, interpret=False)
    named, excluded, description = await _names(question, index)
    # A name alone is a search for that name.
    if not (last_turn or question.references or has_content(_without(question, named))):
        named = []
    topic = _without(question, [*named, *excluded])
    task, subject = task_of(topic)
    if task != "fact" and not named and (titled := await NameMatcher(question, index).by_subject(subject)):
        named, subject = [titled], []
    elif any(each.addresses for each in named):
        subject = [word for word in subject if all(word.key != each.key for each in description)]
    # "How do we get out of the Zix contract?" loses its sense without "the contract".
    generic = {
        word for each in question.references for word in each.generic_words if not question.description
    }
    wording = _without(question, [*(each for each in named if each.certain), *excluded], generic)
    alone = ResolvedDocuments(
        topic if has_content(topic) else question.text,
        wording if has_content(wording) else question.text,
        interpret=True,
        # "Summarise the break clause" asks for that clause.
        task="fact" if subject else task,
        names=named,
        weights={}
        if any(each.certain for each in named)
        else await weigh_documents(question, description, index),
        excluded=[address for each in excluded for address in each.addresses],
        across=not named and bool(excluded or question.across),
        describes_a_contract=bool(description) and not any(each.certain for each in named),
        strangers=strangers(question, index),
        mended=question.mended,
    )
    return await as_follow_up(alone, topic, last_turn, index) if last_turn else alone


async def _names(
    question: ParsedQuestion, index: PermittedIndex
) -> tuple[list[ResolvedName], list[ResolvedName], list[Word]]:
    """Returns what it names, what it leaves out by name, and the words that describe a contract without naming it."""
    matcher = NameMatcher(question, index)
    named, excluded, description = list[ResolvedName](), list[ResolvedName](), list[Word]()
    for reference in question.references:
        found = await matcher.by_reference(reference)
        (excluded if question.excludes(reference) else named).extend(found)
        if reference.is_to_a_contract and not any(each.certain for each in found):
            naming = {word for each in found for word in each.words}
            description += (word for name in reference.names for word in name if word not in naming)
    if any(each.certain for each in named):
        # In "the Bosch NDA: does the licence survive?", the second names nothing new.
        named = [each for each in named if each.certain or (question.compares and each.addresses)]
    elif not excluded and (parties := await matcher.by_party()):
        named = _combined(named, parties, question.compares)
    if not question.compares and len(named) > 1 and not any(each.certain for each in named):
        named = [ResolvedName.either(named)]
    return named, excluded, description


def _combined(kinds: list[ResolvedName], parties: list[ResolvedName], compares: bool) -> list[ResolvedName]:
    """Narrows "the lease" to the leases of a party that the question mentions too."""
    mentioned = {address for each in parties for address in each.addresses}
    narrowed = [each.among(mentioned) for each in kinds if mentioned.intersection(each.addresses)]
    if (compares and len(parties) > 1) or any(each.is_unknown for each in parties):
        return parties
    return narrowed or [*(each for each in kinds if each.addresses), *parties]


def _without(question: ParsedQuestion, names: list[ResolvedName], kept: Set[Word] = frozenset()) -> str:
    naming = {
        word for each in names for word in (*each.words, *(question.description if each.certain else ()))
    }
    return remove_words(question.text, naming - kept)
