"""Decides which documents a question is about, from its names and from the conversation so far."""

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.question import ParsedQuestion
from query_api.query.parse.words import has_content, remove_words
from query_api.query.resolve.documents import ResolvedDocuments, ResolvedName
from query_api.query.resolve.follow_ups import as_follow_up
from query_api.query.resolve.names import NameMatcher
from schemas.model.conversations import Turn


async def resolve(
    question: ParsedQuestion, index: PermittedIndex, last_turn: Turn | None = None
) -> ResolvedDocuments:
    matcher, usage = NameMatcher(question, index), question.word_usage
    named, excluded, unknown = list[ResolvedName](), list[ResolvedName](), list[str]()
    for reference in question.references:
        (excluded if question.excludes(reference) else named).extend(await matcher.by_reference(reference))
    if not (named or excluded):
        named = await matcher.by_party()
        # A name alone is a search for that name.
        if not (
            last_turn or has_content(remove_words(question.text, [w for each in named for w in each.words]))
        ):
            named = []
        unused = (word for word in question.words if word.key in usage and not usage[word.key].documents)
        unknown = [word.text for word in unused if word.capital and word.text.isalpha()]

    naming = {word for each in (*named, *excluded) for word in (*each.words, *question.description)}
    topic = remove_words(question.text, naming)
    alone = ResolvedDocuments(
        topic if has_content(topic) else question.text,
        question.interpret,
        [*named, ResolvedName(" ".join(unknown))] if unknown else named,
        [address for each in excluded for address in each.addresses],
        across=not named and bool(excluded or question.across),
    )
    return as_follow_up(alone, topic, last_turn, index.may_read(last_turn.sources)) if last_turn else alone
