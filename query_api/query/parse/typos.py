"""Mends a word that is neither in the documents nor in the language into a near one that is in the documents."""

from collections.abc import Collection, Sequence

from query_api.permitted_index import PermittedIndex
from query_api.query.parse.thesaurus import synonyms
from query_api.query.parse.words import STOP_WORDS, Word
from schemas.model.index import WordUsage

_SHORTEST_TYPO, _MOST_TYPOS = 4, 8
# Mended into "done", "dont" would turn a question round.
_CONTRACTIONS = frozenset(("dont", "doesnt", "didnt", "isnt", "arent", "cant", "wont", "hasnt", "havent"))
_ENDINGS = (("", ""), ("s", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))


def is_ordinary(key: str, index: PermittedIndex) -> bool:
    """Returns whether it is a word of the language, or a form of one, as "dads" is."""
    roots = (key.removesuffix(ending) + tail for ending, tail in _ENDINGS if key.endswith(ending))
    return key in _CONTRACTIONS or bool(synonyms(key)) or any(map(index.is_common_word, roots))


async def corrections(
    index: PermittedIndex, words: Sequence[Word], names: Collection[str], usage: dict[str, WordUsage]
) -> dict[str, str]:
    """Returns the correction of each typo, and adds the corrected words to `usage`."""
    typos = [
        key
        for key in dict.fromkeys(word.key for word in words if word.text[1:].islower())
        if key in usage and not usage[key].documents
        if len(key) >= _SHORTEST_TYPO and key.isascii() and key.isalpha() and not is_ordinary(key, index)
    ]
    capitals = {word.key for word in words if word.capital}
    # Two edits turn one long word into another, but seldom one long name into another.
    edits = {key: 2 if key in capitals and len(key) > 8 else 1 for key in typos[:_MOST_TYPOS]}
    chosen = {}
    for typo, similar in (await index.similar_words(edits)).items():
        options = [option for option in similar if option not in STOP_WORDS]
        if typo in names:
            # A name mended into an ordinary word would vanish, and the question would go to a look-alike.
            options = sorted(
                (o for o in options if similar[o].as_name), key=lambda o: not similar[o].as_party
            )
        if options:
            chosen[typo], usage[options[0]] = options[0], similar[options[0]]
    return chosen
