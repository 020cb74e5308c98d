"""Lets the later message of an email's thread answer before an earlier one that speaks to the same point.

A handicap would not do. History often repeats the question's words where the reply only gives the new figure, and on
any other point the history alone has the answer.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from more_itertools import map_reduce

from processors.text.language.dates import dates_in
from processors.text.language.quantities import quantities
from processors.text.language.sentences import sentences
from processors.text.language.words import words_of
from query_api.candidates import Candidate
from query_api.query.parse.words import split_words
from query_api.query.rank.revised_figures import revises_a_figure
from query_api.query.rank.signs import roots_of
from query_api.query.rank.statements import body_start

# Of its probability, what a passage or a statement keeps when it gives way, so that it is still quoted next.
KEPT = 0.2
_EARLIER = frozenset({"earlier", "previous", "previously", "prior", "former", "formerly", "old", "older"})
_EARLIEST = frozenset({"original", "originally", "first", "initial", "initially", "opening"})
_TAKES_BACK = re.compile(r"\b(?:withdr[ae]w|reject|cancel|revok|retract|waive|no longer)", re.IGNORECASE)
_ABOUT_HEADERS = re.compile(r"\b(?:sen[dt]|sender|wrote|written|repl(?:y|ied)|copied|cc|recipients?)\b", re.I)
_SENDER = re.compile(r"^From:(.*)", re.MULTILINE)
# In the cross-encoder's logits.
_RELEVANT, _NEAR = 2, 4


def starts_of(question: str, passages: Sequence[Candidate]) -> list[int]:
    """Returns where to start reading each: in a thread, below the headers, whose subject fits any question about it."""
    threads = {each.key.document_key for each in passages if each.chunk.quoted}
    if threads and _ABOUT_HEADERS.search(question):
        threads.clear()
    return [body_start(each.chunk) if each.key.document_key in threads else 0 for each in passages]


def giving_way(question: str, candidates: Sequence[Candidate]) -> Iterator[tuple[Candidate, Candidate]]:
    """Takes the best first, and yields each passage that gives way, with the one of its email that it gives way to."""
    for passages in map_reduce(candidates, lambda each: each.key.document_key).values():
        if len({each.chunk.quoted for each in passages}) > 1:
            thread, passed = _Thread.of(question, passages), [passages[0]]
            while rival := next((each for each in passages if thread.outranks(each, passed[-1])), None):
                passed.append(rival)
            yield from ((each, passed[-1]) for each in passed[:-1])


@dataclass(frozen=True)
class _Thread:
    question: str
    # The roots of the question's ordinary words. Its names only say which thread it means.
    point: set[str]
    # Those of its words that the messages do not use themselves, as they may in "the first instalment".
    unused: set[str]
    # Its names, but for the sender's, and its days.
    mentions: set[str]

    @classmethod
    def of(cls, question: str, passages: Sequence[Candidate]) -> "_Thread":
        words = split_words(question)
        used = {word for each in passages for word in words_of(_body(each))}
        senders = (name for e in passages if not e.chunk.quoted for name in _SENDER.findall(e.chunk.text))
        names = {word.key for word in words if word.has_content} - set(words_of(" ".join(senders)))
        return cls(
            question,
            roots_of(" ".join(word.key for word in words if word.has_content and not word.capital)),
            {word.key for word in words} - used,
            names | {each.iso for each in dates_in(question)},
        )

    def outranks(self, rival: Candidate, best: Candidate) -> bool:
        is_another = rival.chunk.quoted != best.chunk.quoted
        return is_another and self._wanted(rival) > self._wanted(best) and self._speaks_to_it(rival, best)

    def _wanted(self, passage: Candidate) -> tuple[bool, int]:
        """Sorts the messages as the question wants them, which is the latest last unless it says otherwise."""
        if (quoted := passage.chunk.quoted) is None:
            is_meant, age = False, -1
        else:
            # A thread runs from the newest message down.
            author = words_of((quoted.author or "").partition("@")[0])
            is_meant, age = not self.mentions.isdisjoint([*author, quoted.date]), passage.key.ordinal
        if self.unused & _EARLIEST:
            return is_meant, age
        return is_meant, int(quoted is not None) if self.unused & _EARLIER else -age

    def _speaks_to_it(self, rival: Candidate, best: Candidate) -> bool:
        if rival.relevance is not None and rival.relevance > _RELEVANT:
            return True
        theirs, ours = _body(best), _body(rival)
        wanted = self.point & roots_of(theirs)
        shared = len(wanted & roots_of(ours))
        said = (ours[start:end] for start, end in sentences(ours))
        is_taken_back = any(_TAKES_BACK.search(each) and wanted & roots_of(each) for each in said)
        if is_taken_back or revises_a_figure(self.question, self.point, ours, theirs):
            return True
        if not wanted or shared < max(min(2, len(wanted)), len(wanted) / 2):
            return False
        # "See below on the audit" has the words, and nothing to put in place of the figure.
        is_near = rival.relevance is not None and rival.relevance > (best.relevance or 0) - _NEAR
        return is_near or bool(quantities(ours) or _TAKES_BACK.search(ours)) or not quantities(theirs)


def _body(passage: Candidate) -> str:
    return passage.chunk.text[body_start(passage.chunk) :]
