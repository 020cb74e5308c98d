"""Reads a question once, and decides where to look and for what."""

import re
from dataclasses import dataclass, field

from infra.elasticsearch.cards import WordUsage
from query_api.permitted_index import Search
from query_api.query.parse.references import DocumentReference, find_references
from query_api.query.parse.typos import corrections, usage
from query_api.query.parse.words import QUESTION_WORDS, Word, remove_words, replace_words, split_words, tidied
from query_api.query.resolve.names import Named, Router

_PLURAL = r"(?:agreements|contracts|ndas|deals|leases|licen[cs]es|policies|documents)"
_ACROSS = re.compile(
    rf"\b(?:(?:which|what|all|any of|across|how many|list)\b(?: [\w-]+){{0,3}} {_PLURAL}"
    r"|(?:every|each|any) (?:contract|agreement|nda))\b",
    re.IGNORECASE,
)
_EXCLUDING = re.compile(r"\b(?:other than|except|apart from|excluding|besides|but not)\s+$", re.IGNORECASE)
_MOST_NAMED = 6


@dataclass(frozen=True)
class Plan:
    # The question with its typos mended, and the same without the words that name documents.
    question: str
    topic: str
    named: list[Named] = field(default_factory=list)
    # Names that no readable document has anywhere.
    strangers: list[str] = field(default_factory=list)
    across: bool = False
    # The documents of "other than the Bosch NDA".
    excluded: list[Named] = field(default_factory=list)


async def lexicon(search: Search, question: str) -> tuple[str, dict[str, WordUsage]]:
    """The question with its typos mended, and how the readable documents use its words."""
    question = tidied(question)
    said = split_words(question)
    pointing = {word.key for each in find_references(question, said) for name in each.names for word in name}
    names = pointing | {word.key for word in said if word.capital and word.has_content}
    used = await usage(search, pointing | {word.key for word in said if word.has_content}, names)
    if mended := await corrections(search, said, pointing, used):
        question = replace_words(
            question,
            ((w, mended[w.key].title() if w.capital else mended[w.key]) for w in said if w.key in mended),
        )
    return question, used


async def plan(search: Search, question: str, following_up: bool = False) -> Plan:
    question, used = await lexicon(search, question)
    said = split_words(question)
    pointers = list(find_references(question, said))[:_MOST_NAMED]
    aside = _aside(said, pointers)
    router = Router(search, question, used, aside if len(pointers) == 1 else [])
    named, excluded = list[Named](), list[Named]()
    for reference in pointers:
        is_excluded = _EXCLUDING.search(question, 0, reference.words[0].start)
        (excluded if is_excluded else named).extend(await router.referred_to(reference))
    by_reference = bool(named or excluded)
    if not by_reference:
        named = await router.by_party(said)
        rest = remove_words(question, [word for each in named for word in each.words])
        # A name alone is a search for that name.
        named = named if following_up or any(word.has_content for word in split_words(rest)) else []
    naming = {word for each in (*named, *excluded) for word in (*each.words, *aside)}
    strangers = [word for word in said if word.capital and word.key in used and not used[word.key].documents]
    return Plan(
        question,
        remove_words(question, naming),
        named,
        [] if by_reference else [word.text for word in strangers if word.text.isalpha()],
        not named and bool(excluded or _ACROSS.search(question)),
        excluded,
    )


def _aside(said: list[Word], pointers: list[DocumentReference]) -> list[Word]:
    """The first sentence of "Take our NDA with Bosch, signed in May. How long does it last?"."""
    if not pointers or (part := pointers[0].noun.part) == said[-1].part:
        return []
    words = [word for word in said if word.part == part]
    opening = words[: words.index(pointers[0].noun)]
    lead = [
        word for word in opening if word.has_content and word not in pointers[0].words and not word.capital
    ]
    return [] if len(lead) > 2 or any(word.key in QUESTION_WORDS for word in opening) else words
