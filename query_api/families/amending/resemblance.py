"""Finds the words that a change may be to when it names no clause, as a side letter's seldom does."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from processors.text.language.dates import dates_in
from processors.text.language.quantities import quantities
from processors.text.language.spans import Span, blanked, squeezed
from processors.text.language.words import singular, stem, words_of
from processors.text.structure.headings import is_title
from query_api.families.amending.wording import Wording

Vectors = NDArray[np.float32]

_ENDS = re.compile(
    r"(?i)\b(?:expir\w+|end(?:s|ing)?|until|through|terminates? on|continues?|runs?|lasts?"
    r"|term (?:of|is)|period of|is for)\b"
)
_OF_THE_WHOLE = re.compile(
    r"(?i)\b(?:term|agreement|contract|lease|licen[cs]e|arrangement|appointment|engagement)\b"
)
_TERM_HEADING = re.compile(r"(?i)\b(?:term|duration|commencement|period|length|expiry|how long)\b")
_YEARS = re.compile(r"(?i)\b(?:years?|months|anniversary)\b")
_NOT_THE_TERM = re.compile(
    r"(?i)\b(?:surviv|after (?:the )?(?:terminat|expir)|notice|confidential|insur|warrant|audit|records)"
)
_NUMBERING = re.compile(r"^\W*(?:\d+\.[\d.]*|\(\w{1,3}\)|\w\.)\s")
_COUNTS = re.compile(
    r"""(?<![\d.])(?<!lause\ )(?<!ection\ )\b(?:\d+|\w+teen|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve
        |(?:twen|thir|for|fif|six|seven|eigh|nine)ty)\)?\ (?:\w+\ )?[a-z]{3,}s\b""",
    re.VERBOSE,
)
_TIME = frozenset(("minute", "hour", "day", "week", "month", "year"))
_OPENS = re.compile(r"(?i)\b(?:is made|made (?:on|as of|this)|entered into|by and between|whereas|dated)\b")
# A score from this makes a change certain, if no other words come near.
_SURELY, _CLEAR_LEAD = 0.62, 0.05
_BY_WORDS, _SAME_UNIT = 0.35, 0.12
_SHORT_CONTRACT, _FOR_TWICE_AS_MANY = 80, 0.08
_SHORTEST, _READ_CLOSELY = 20, 8


@dataclass(frozen=True, slots=True)
class Resemblance:
    span: Span
    is_sure: bool


def end_of_term(base: Wording) -> list[Span]:
    """Returns the sentence that says when the agreement ends, and any other that gives the same last day."""
    scores = dict[Span, float]()
    for span in base.sentences:
        words = base.text[slice(*span)]
        has_a_date = any(dates_in(words, True))
        if _ENDS.search(words) and (has_a_date or _YEARS.search(words)):
            is_headed = _TERM_HEADING.search(f"{base.heading_at(span[0])} {words[:30]}")
            scores[span] = (
                2 * bool(is_headed)
                + bool(_OF_THE_WHOLE.search(words))
                + has_a_date
                - bool(_NOT_THE_TERM.search(words))
            )
    best = max(scores, key=lambda span: scores[span], default=None)
    if best is None or scores[best] < 2:
        return []
    last = max((each.iso for each in dates_in(base.text[slice(*best)], True)), default=None)
    return [
        span
        for span in scores
        if span == best or any(each.iso == last for each in dates_in(base.text[slice(*span)], True))
    ]


class Resemblances:
    """Compares a change with each sentence of one document, by words, by meaning and by the figures that both give."""

    def __init__(self, base: Wording, chunk_vectors: Vectors, embed: Callable[[str], Vectors]) -> None:
        self._base, self._vectors, self._embed = base, chunk_vectors, cache(embed)
        lineage = base.content.analysis.lineage
        self._names = _roots(" ".join((*base.content.analysis.card.parties, *lineage.names)))
        self._spans = [span for span in base.sentences if _is_a_term(base.text[slice(*span)])]
        self._ordinals = [base.ordinals(*span)[0] for span in self._spans]
        self._texts = [
            squeezed(f"{base.heading_at(start)} {base.text[start:end]}") for start, end in self._spans
        ]
        self._roots = [_roots(each) - self._names for each in self._texts]
        counts = Counter(root for roots in self._roots for root in roots)
        self._worth = {root: math.log((len(self._spans) + 1) / count) for root, count in counts.items()}
        self._norms = np.array([self._norm(roots) for roots in self._roots])

    def of(self, words: str, context: str, least: float, within: Span | None = None) -> list[Resemblance]:
        """Returns the likeliest sentences that score at least `least`. The `context` is what leads up to the words."""
        scores = self._scores(words, context, within) if self._spans else {}
        ranked = sorted(scores, key=lambda at: -scores[at])
        # Among many sentences, some will resemble anything, and most of all words that give no figure.
        doublings = max(math.log2(len(self._spans) / _SHORT_CONTRACT or 1), 0)
        least += _FOR_TWICE_AS_MANY * doublings * (1 if _figures(words)[1] else 2) * bool(least)
        if not ranked or scores[ranked[0]] < least or self._repeats(words, ranked[0]):
            return []
        near = [at for at in ranked[:3] if scores[at] > scores[ranked[0]] - _CLEAR_LEAD]
        is_sure = scores[ranked[0]] >= _SURELY and len({self._ordinals[at] for at in near}) == 1
        return [Resemblance(self._spans[at], is_sure) for at in near]

    def _scores(self, words: str, context: str, within: Span | None) -> dict[int, float]:
        roots, vector = (
            _roots(f"{context} {words}") & self._worth.keys(),
            self._embed(f"{context} {words}".strip()),
        )
        shared = np.array([sum(self._worth[root] ** 2 for root in roots & each) for each in self._roots])
        by_words = shared / np.maximum(self._norms * self._norm(roots), 1e-6)
        by_chunk = (self._vectors @ vector)[self._ordinals]
        order = np.argsort(-by_words - by_chunk, kind="stable").tolist()
        inside = [at for at in order if not within or within[0] <= self._spans[at][0] < within[1]]
        (values, units), scores = _figures(words), dict[int, float]()
        for at in inside[:_READ_CLOSELY]:
            old_values, old_units = _figures(self._base.text[slice(*self._spans[at])])
            # A figure of the same kind is likely the one that gives way, and more so if the change repeats it.
            by_figures = bool(units & old_units) * (1 + bool(values & old_values and values - old_values))
            by_meaning = float(self._embed(self._texts[at]) @ vector)
            scores[at] = _BY_WORDS * by_words[at] + (1 - _BY_WORDS) * by_meaning + _SAME_UNIT * by_figures
        return scores

    def _repeats(self, words: str, at: int) -> bool:
        return set(words_of(_NUMBERING.sub("", words))) <= set(
            words_of(self._base.text[slice(*self._spans[at])])
        )

    def _norm(self, roots: Sequence[str] | set[str]) -> float:
        return math.sqrt(sum(self._worth[root] ** 2 for root in roots))


def have_like_figures(one: str, other: str) -> bool:
    return bool(_figures(one)[1] & _figures(other)[1])


def _is_a_term(sentence: str) -> bool:
    is_a_heading = is_title(sentence) and not _figures(sentence)[1]
    return len(sentence) >= _SHORTEST and not is_a_heading and not _OPENS.search(sentence)


def _roots(text: str) -> set[str]:
    return {stem(singular(word)) for word in words_of(text) if len(word) > 2}


def _figures(text: str) -> tuple[set[str], set[str]]:
    """Returns the values and the units, which a date has not. All lengths of time have one unit, and so have counts."""
    found = quantities(
        _NUMBERING.sub("", blanked(text, ((each.start, each.end) for each in dates_in(text, True)))),
        strictly=True,
    )
    values = {each for each in found if each[0].isdecimal() or each == "half"}
    units = {"time" if each in _TIME else each for each in found if each in _TIME or each in "$£€¥%"}
    units |= {"cent"} if re.search(r"\d cents\b", text) else set()
    return values, (units or ({"count"} if _COUNTS.search(text) else set())) if values else set()
