"""How the documents that the asker may read use a question's words, and which words are typos."""

from collections.abc import Collection, Sequence

from infra.elasticsearch.cards import WordUsage
from query_api.permitted_index import Search
from query_api.query.parse.words import STOP_WORDS, Word

UNUSED = WordUsage(0, 0, 0, [])

_MOST_WORDS = 48
_SHORTEST_TYPO = 4
# Each round looks at more documents, to get past those whose wall the indexes do not have yet.
_EXAMPLES = (1, 16, 128, 512)


async def usage(search: Search, words: Collection[str], names: Collection[str]) -> dict[str, WordUsage]:
    """Only the use of `names` is checked at the gate. The other counts merely weigh words."""
    found: dict[str, WordUsage] = {}
    asked = sorted(words, key=lambda word: word not in names)[:_MOST_WORDS]
    for examples in _EXAMPLES:
        sizes = {word: examples * (word in names) for word in asked}
        found |= await search.corpus.indexes.keywords.cards.usage(sizes, search.screen.narrowed(search.where))
        if await search.screen.check(key for word in asked for key in found[word].examples):
            return found
        asked = [word for word in asked if not all(map(search.screen.passes, found[word].examples))]
    return found | {
        word: UNUSED for word in asked if not any(map(search.screen.passes, found[word].examples))
    }


async def corrections(
    search: Search, words: Sequence[Word], names: Collection[str], used: dict[str, WordUsage]
) -> dict[str, str]:
    """For each word that is neither in the documents nor in the language, a near one that is in the documents.

    Adds the corrected words to `used`.
    """
    odd = [
        key
        for key in dict.fromkeys(word.key for word in words if not word.text.isupper())
        if key in used
        and not used[key].documents
        and len(key) >= _SHORTEST_TYPO
        and key.isascii()
        and key.isalpha()
        if not search.corpus.embedder.knows(key)
    ]
    capitals = {word.key for word in words if word.capital}
    # Two edits turn one long word into another, but seldom one long name into another.
    edits = {key: 2 if key in capitals and len(key) > 8 else 1 for key in odd[:8]}
    near = await search.corpus.indexes.keywords.cards.spellings(edits)
    options = {option for each in near.values() for option in each} - STOP_WORDS
    known = await usage(search, options, options) if options else {}
    chosen = {}
    for typo, each in near.items():
        readable = [option for option in each if known.get(option, UNUSED).documents]
        if typo in names:
            # A name mended into an ordinary word would vanish, and the question would go to a look-alike.
            readable = sorted(
                (o for o in readable if known[o].as_name), key=lambda option: not known[option].as_party
            )
        if readable:
            chosen[typo] = readable[0]
    used |= {word: known[word] for word in chosen.values()}
    return chosen
