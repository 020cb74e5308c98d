"""Makes a search's terms: keywords with their weights, synonyms, and any clause, defined term or quoted phrase."""

import re
from dataclasses import replace

from processors.text.language.clause_keys import clause_key
from query_api.query.parse.words import replace_words, split_words
from query_api.query.retrieve.thesaurus import synonyms
from schemas.model.index import KeywordWeights, QueryTerms

_WEIGHTS = KeywordWeights(word_pairs=0.3, headings=0.15, further_synonyms=0.3)
# Inside chosen documents, a heading tells more.
_WEIGHTS_WITHIN = replace(_WEIGHTS, headings=0.6)

_CLAUSE = re.compile(
    r"""(?:\b(?:article|art\.|section|sec\.|clause|cl\.|paragraph|para\.?|rule)\s*|§+\s*)
        (?P<number>(?:\d{1,4}[a-z]?(?:\.\d{1,3})*|(?-i:[IVXL]{1,6}))\b(?:\s?\(\w{1,5}\))*)
      | \b(?P<part>(?:schedule|exhibit|annex|appendix|recital)\s+(?:\d{1,3}|(?-i:[A-Z]{1,4})))\b
      | ^(?P<bare>\d{1,3}(?:\.\d{1,3})+(?:\(\w{1,5}\))*)$""",
    re.IGNORECASE | re.VERBOSE,
)
_QUOTED = re.compile(r'["“]([^"“”]{2,200})["”]')
_TERM = r"""(?:the\ term\ |an?\ |the\ )?["“']?(?P<{}>\w[\w\ -]{{1,60}}?)["”']?"""
_DEFINITION = re.compile(
    rf"""\b(?:(?:definition|meaning)\ of|define[sd]?|meant\ by|counts\ as)\ {_TERM.format("a")}
         (?=\ (?:in|under)\b|[?.,;]|$)
       | \bwhat\ does\ {_TERM.format("b")}\ mean\b
       | \bhow\ (?:is|are)\ {_TERM.format("c")}\ defined\b
       | ^{_TERM.format("d")}\ definition$""",
    re.IGNORECASE | re.VERBOSE,
)
_PREAMBLE = re.compile(
    r"\W*(?:who (?:are|is) the (?:counter)?part(?:y|ies)(?: to)?|summari[sz]e|what is (?:it )?about"
    r"|when was (?:it )?(?:signed|made|dated|entered into)|what is the date)\W*",
    re.IGNORECASE,
)
_MOST_EACH = 4
# In a longer question a number is more often a reference to some other law than a request for that clause.
_LOOK_UP_WORDS = 7


def query_terms(topic: str, interpret: bool, within_documents: bool) -> QueryTerms:
    if not interpret:
        return QueryTerms(topic, topic, _WEIGHTS)
    words = split_words(topic)
    content = sum(word.has_content for word in words)
    looks_up = within_documents or content <= _LOOK_UP_WORDS
    # "What" and "could" are rare in legal text, and so would weigh as much as the subject.
    keywords = replace_words(
        topic, ((word, "") for word in words if not word.has_content and len(word.key) > 1)
    )
    terms = [match[str(match.lastgroup)] for match in _DEFINITION.finditer(topic)]
    clauses = [clause_key(match[str(match.lastgroup)]) for match in _CLAUSE.finditer(topic)]
    phrases = [phrase.strip() for phrase in _QUOTED.findall(topic) if phrase not in terms]
    return QueryTerms(
        topic,
        keywords if content else topic,
        _WEIGHTS_WITHIN if within_documents else _WEIGHTS,
        synonyms(topic),
        tuple(phrases[:_MOST_EACH]),
        tuple(clauses[:_MOST_EACH]) if looks_up else (),
        tuple(terms[:_MOST_EACH]) if looks_up else (),
    )


def asks_for_the_preamble(topic: str) -> bool:
    """Returns whether it asks for the parties, date or purpose, which the opening sentence gives in other words."""
    return bool(_PREAMBLE.fullmatch(topic))
