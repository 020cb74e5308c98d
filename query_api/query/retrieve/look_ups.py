"""Finds what a question looks up to the letter: a clause, a defined term, a quoted phrase or a case number."""

import re
from collections.abc import Sequence
from dataclasses import replace

from processors.text.language.clause_keys import CODE_NUMBER, clause_key
from processors.text.language.words import singular, stem, words_of
from query_api.candidates import Candidate
from query_api.query.parse.words import split_words
from schemas.model.index import QueryTerms

_CLAUSE = re.compile(
    rf"""(?:\b(?:article|art\.|section|sec\.?|clause|cl\.|paragraph|para\.?|rule)\s*|(?<!§)§(?:§(?!\s*\d+[-–]))?\s*)
        (?P<number>(?:\d+\.\d+(?=[-–]\d+\.\d)|{CODE_NUMBER}|(?-i:[IVXL]{{1,6}}))\b(?:\s?\(\w{{1,5}}\))*)
      | \b(?P<part>(?:schedule|exhibit|annex|appendix|recital)\s+(?:\d{{1,3}}|(?-i:[A-Z]{{1,4}})))\b
      | ^(?P<bare>\d{{1,3}}(?-i:[A-Z]{{0,2}}(?:\.\d{{1,3}}[A-Z]{{0,2}})+)(?:\(\w{{1,5}}\))*)$""",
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
_REFERENCE = re.compile(
    r"""\[\d{4}\]\ [A-Z]{2,6}(?:\ [A-Z][a-z]+)?\ \d+
      | (?<![\w:/-])(?=[\w:/-]{0,24}\d{3})
        (?=[\w:/-]{0,24}(?:[A-Z]{2}|-[a-z]{2,3}-|\d[:/-]\d+[:/-]\d{5}))\w+(?:[:/-]\w+)+
      | (?i:(?<=\bcase\ )|(?<=\bno\.\ )|(?<=\bnumber\ ))\d[\d/-]{3,}\d""",
    re.VERBOSE,
)
_LOOKING_UP = """show read quote find give see search look text wording word words phrase term appear appears occur
    mention mentions mentioned used contain contains state states provide provides mean means cover anywhere case
    matter number reference document documents contract contracts agreement"""
_LOOK_UP_WORDS = frozenset(_LOOKING_UP.split())
# With one of these, something is asked about what is looked up.
_ASKS_MORE = re.compile(r"\b(?:(?:can|may|must|should) (?!you)|how|who|when|why|cover \w)", re.IGNORECASE)
_MOST_EACH = 4
# In a longer question a number is more often a reference to some other law than a request for that clause.
_FEW_WORDS = 7


def with_look_ups(terms: QueryTerms, within: bool) -> QueryTerms:
    text = terms.text
    is_short = within or sum(word.has_content for word in split_words(text)) <= _FEW_WORDS
    defined = [match[str(match.lastgroup)] for match in _DEFINITION.finditer(text)]
    clauses = [clause_key(match[str(match.lastgroup)]) for match in _CLAUSE.finditer(text)]
    phrases = [
        each.strip()
        for each in (*_QUOTED.findall(text), *_REFERENCE.findall(_CLAUSE.sub(" ", text)))
        if each not in defined
    ]
    left = _REFERENCE.sub(" ", _QUOTED.sub(" ", _CLAUSE.sub(" ", _DEFINITION.sub(" ", text))))
    return replace(
        terms,
        phrases=tuple(filter(words_of, dict.fromkeys(phrases)))[:_MOST_EACH],
        clauses=tuple(clauses[:_MOST_EACH]) if is_short else (),
        defined_terms=tuple(defined[:_MOST_EACH]) if is_short else (),
        only_looks_up=left != text
        and not _ASKS_MORE.search(left)
        and all(not w.has_content or w.key in _LOOK_UP_WORDS for w in split_words(left)),
    )


def absent(terms: QueryTerms, candidates: Sequence[Candidate], asked_for: int) -> list[str]:
    """Returns the phrases and clauses that are nowhere. Exact hits come first, so a list that is not full has all."""
    exact = [each for each in candidates if each.exact]
    if sum(1 + len(each.copies) for each in exact) >= asked_for:
        return []
    texts = [_stems(each.in_context) for each in exact]
    numbers = {number for each in exact for number in each.chunk.numbers}
    # An amendment may have brought the clause in.
    numbers |= {
        number for each in exact for one in each.document.standing.provisions for number in one.targets
    }
    return [
        *(f"“{phrase}”" for phrase in terms.phrases if not any(_stems(phrase) in text for text in texts)),
        *(f"a clause {clause}" for clause in terms.clauses if clause not in numbers),
    ]


def _stems(text: str) -> str:
    # Cut short, since the index matches "effort" to "efforts". Numbers must match whole.
    return "".join(
        stem(singular(word), 4) if word.isascii() and word.isalpha() else word for word in words_of(text)
    )
