"""Splits a question into words that keep their places, and edits it by them."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from more_itertools import map_reduce, split_at

from processors.text.language.words import WORD, folded

_GRAMMAR = """a about above across after again against all also am among an and another any anything are as at be
    been before being below between both but by can cannot could did do does doing each either else every for
    from had has have he her here hers him his how i if in into is it its just may me might more most much must
    my no nor not now of off on once only or other our ours out over per please regarding s same shall she
    should so some such t tell than that the their them then there these they this those through to too under
    until up upon us versus very vs was we were what whats when where whether which while who whom whose why will
    with within without would you your according say says said"""
STOP_WORDS = frozenset(_GRAMMAR.split())
_ASKING = "what which who when where why how whether is are does do can may must"
QUESTION_WORDS = frozenset(_ASKING.split())

_QUOTED = re.compile(r'"[^"]{1,200}"|“[^”]{1,200}”')
# A full stop after an initial or a short abbreviation, as in "W. R. Grace & Co.", ends nothing.
_BREAK = re.compile(r"[;?!\n]|:\s|\s[-–—]\s(?![A-Z][a-z]+ [A-Z])|(?:(?<=\w{5})|(?<=NDA|nda|eal))\.\s")


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    key: str
    start: int
    end: int
    # Which part of the question it is in, as sentence ends and the like divide it.
    part: int
    opens_part: bool
    quoted: bool

    @property
    def has_content(self) -> bool:
        return self.key not in STOP_WORDS

    @property
    def capital(self) -> bool:
        """Returns whether it is written as a name is, and not merely as the first word."""
        return not self.text[self.opens_part :].islower() and any(
            map(str.isupper, self.text[self.opens_part :])
        )


def split_words(question: str) -> list[Word]:
    quotes = [match.span() for match in _QUOTED.finditer(question)]

    def is_quoted(at: int) -> bool:
        return bool(quotes) and any(start < at < end - 1 for start, end in quotes)

    breaks = [match.start() for match in _BREAK.finditer(question) if not is_quoted(match.start())]
    shouted = question.isupper()
    found: list[Word] = []
    for match in WORD.finditer(question):
        part = bisect_left(breaks, match.start())
        opens = not found or found[-1].part != part
        text = match[0].lower() if shouted else match[0]
        found.append(Word(text, folded(text), *match.span(), part, opens, is_quoted(match.start())))
    return found


def has_content(text: str) -> bool:
    return any(word.has_content for word in split_words(text))


def replace_words(question: str, changes: Iterable[tuple[Word, str]]) -> str:
    for word, text in sorted(changes, key=lambda change: -change[0].start):
        question = question[: word.start] + text + question[word.end :]
    return question


def remove_words(question: str, dropped: Collection[Word]) -> str:
    """Returns the question less these words, and less a part that did little but hold them."""
    if not dropped:
        return question
    parts = map_reduce(split_words(question), lambda word: word.part)
    kept, pointing = [], []
    for part in parts.values():
        left = [word for word in part if word not in dropped]
        if len(left) == len(part):
            end = part[-1].end + len(re.match(r'["”)]*\??', question[part[-1].end :])[0])  # type: ignore[index]
            kept.append(question[part[0].start - part[0].quoted : end])
        elif sum(word.has_content for word in left) > 1:
            kept.append(_spliced(question, part, dropped))
        elif any(word.has_content for word in left):
            pointing.append(_spliced(question, part, dropped))
    return " ".join(kept or pointing)


def _spliced(question: str, part: list[Word], dropped: Collection[Word]) -> str:
    runs = split_at(part, lambda word: word in dropped)
    spans = [(run[0].start - run[0].quoted, run[-1].end + run[-1].quoted) for run in runs if run]
    return " ".join(question[start:end].strip() for start, end in spans)
