"""Reads an amendment: each change that it makes and from when, and the formalities that change nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from processors.text.cards.dates import find_effective, find_later_start
from processors.text.language.dates import writes_day_first
from processors.text.language.spans import Span, blanked, squeezed, trimmed
from processors.text.lineage.instructions import RENAMES, Act, Instruction
from processors.text.lineage.quotes import masked, quoted_spans
from processors.text.lineage.references import clauses_named
from processors.text.lineage.sentences import Sentence, sentences_of
from processors.text.lineage.timing import last_day, only_tells_when, period_of

_INTRODUCES = re.compile(r"(?i)\b(?:the following|as follows|below|this (?:table|one|list|schedule))\b")
_HAS_ITS_WORDS = re.compile(r'(?::|\b(?:with|by|read|reads|following|follows|add|substitute),?) "X{12,}')
_FORMER_WORDS = re.compile(
    r'(?i)\b(?:previously|currently|presently|formerly|originally|which) (?:read|provide|state)[ds]?[:,\s]*+("X+\.?")'
)
_ATTACHED = re.compile(
    r"(?i)\b(?:by|with|in)\b[^.]{0,40}?\b((?:schedule|exhibit|annex|appendix|attachment)(?: [\w-]{1,4}\b)?)"
)
_LONGEST_READ, _LONGEST_HEADING = 200_000, 30


@dataclass(frozen=True, slots=True)
class Change:
    """Points to the words that make a change: the instruction, and the new words that it brings."""

    start: int
    end: int
    instruction: Instruction
    # The instruction as written, and what it quotes, among which are any dead words.
    words: str = ""
    quotes: tuple[str, ...] = ()
    # Where it quotes, at length, the words that it replaces.
    former_words: Span | None = None
    since: str | None = None
    until: str | None = None

    @property
    def instructs(self) -> bool:
        return self.instruction.act is not Act.STATE


@dataclass(frozen=True)
class Amendment:
    changes: Sequence[Change] = ()
    formalities: Sequence[Span] = ()
    # It says that all else stays as it was, as hardly any other document does.
    keeps_the_rest: bool = False
    # When the changes apply that have no dates of their own.
    since: str | None = None
    until: str | None = None


def read_amendment(text: str) -> Amendment:
    """Takes the text with its typesetting blanked."""
    return _Reader(text[:_LONGEST_READ]).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._quotes = text, quoted_spans(text)
        self._masked, self._day_first = masked(text, self._quotes), writes_day_first(text)
        self._sentences = list(sentences_of(self._masked))
        # Each change, with the number of the paragraph that it stands in.
        self._changes = list[tuple[str, Change]]()
        # What the dates in these spans say holds only for some of the changes.
        self._particular = list[Span]()

    def read(self) -> Amendment:
        self._read_changes()
        self._time_paragraphs()
        general = blanked(self._masked, self._particular)
        return Amendment(
            [change for _, change in self._changes],
            [each.span for each in self._sentences if each.is_formality],
            any(each.keeps_the_rest for each in self._sentences),
            find_effective(general, self._day_first) or find_later_start(general, self._day_first),
            last_day(self._masked, self._day_first),
        )

    def _read_changes(self) -> None:
        last, number, heading, since = -1, "", tuple[str, ...](), None
        for at, sentence in enumerate(self._sentences):
            if at <= last or sentence.is_formality:
                continue
            if sentence.is_signing and self._changes and sentence.start > len(self._text) / 2:
                return
            last, number, instruction = self._last_of(at), sentence.number or number, sentence.instruction
            if self._heads_changes(at, last):
                # "Section 4 is amended as follows:" only tells the changes below it where and when they apply.
                heading, since = instruction.clauses if instruction else (), self._period(sentence)[0]
                self._particular += [sentence.span] * any(change.instructs for _, change in self._changes)
            elif (
                not sentence.cells
                and only_tells_when(sentence.words, self._day_first)
                and not _has_a_verb(instruction)
            ):
                continue
            elif instruction := instruction or sentence.as_a_term():
                if instruction.is_aimed:
                    heading = ()
                elif instruction.act is not Act.STATE:
                    instruction = replace(instruction, clauses=heading or self._clauses_above(at))
                end = self._sentences[last].end
                self._changes += ((number, each) for each in self._made_by(sentence, end, instruction, since))
                self._particular.append((sentence.start, end))

    def _heads_changes(self, at: int, last: int) -> bool:
        sentence, following = self._sentences[at], self._sentences[at + 1 : at + 3]
        is_open = sentence.leads_in and last == at and not sentence.words.endswith(("read:", "reads:"))
        return is_open and any(each.instructs for each in following)

    def _last_of(self, at: int) -> int:
        """Returns the last sentence of the new words that the instruction brings."""
        first, last = self._sentences[at], at
        introduces = first.leads_in or (
            _INTRODUCES.search(first.words) and not _HAS_ITS_WORDS.search(first.words)
        )
        if not (first.instructs and introduces) or first.cells:
            return at
        for place, (before, each) in enumerate(pairwise(self._sentences[at:]), at + 1):
            is_first = before is first and first.leads_in
            if (
                each.instructs
                and (each.number or not is_first)
                and (_has_a_verb(each.instruction) or _follows(each.number, first.number))
            ) or (not is_first and self._ends_new_words(first, before, each)):
                break
            # A heading at the end belongs to what follows.
            if is_first or len(each.words) > _LONGEST_HEADING or re.search(r'[\d"]', each.words):
                last = place
            if each.words.startswith('"X') and each.words.endswith('"'):
                break
        return last

    def _ends_new_words(self, first: Sentence, before: Sentence, each: Sentence) -> bool:
        is_a_row = (
            before is not first and before.words[-1] not in '.:;"' and len(before.words) > _LONGEST_HEADING
        )
        after_a_table = (
            is_a_row and each.words.endswith(".") and "\n\n" in self._text[before.end : each.start]
        )
        return after_a_table or each.is_formality or each.is_signing or _follows(each.number, first.number)

    def _clauses_above(self, at: int) -> tuple[str, ...]:
        """Returns the clause that a heading just above names."""
        headings = (
            each for each in self._sentences[max(at - 1, 0) : at] if len(each.words) < 2 * _LONGEST_HEADING
        )
        return tuple(
            number for each in headings if not each.instructs for number in clauses_named(each.words)
        )

    def _made_by(
        self, sentence: Sentence, end: int, instruction: Instruction, since: str | None
    ) -> Iterator[Change]:
        own_since, until = (
            (None, None) if instruction.act is Act.EXTEND or sentence.cells else self._period(sentence)
        )
        former = _FORMER_WORDS.search(self._masked, *sentence.span)
        words = squeezed(self._text[slice(*sentence.span)])
        quotes = [self._text[a + 1 : b - 1] for a, b in self._quotes if sentence.start <= a < sentence.end]
        if sentence.cells:
            quotes = [self._text[slice(*cell)].strip('"“”') for cell in sentence.cells[-2::-1]] + quotes
        elif instruction.act is Act.THROUGHOUT and (renames := RENAMES.search(words)):
            quotes = [re.split(r" (?:to|as|under|are|is|shall) |[(;]", words[renames.end() :])[0]]
        former_words = former.span(1) if former else None
        change = Change(
            sentence.start,
            end,
            instruction,
            words,
            tuple(map(squeezed, quotes)),
            former_words,
            own_since or since,
            until,
        )
        yield change
        # The new schedule may stand after the signatures.
        if (
            instruction.act is Act.REPLACE
            and end == sentence.end
            and (named := _ATTACHED.search(sentence.words))
        ):
            heading = re.compile(rf"(?im)^\W*(?:new |revised |replacement )?{named[1].split()[0]}\b")
            if attached := heading.search(self._text, end):
                start, end = trimmed(self._text, attached.start(), len(self._text))
                yield replace(change, start=start, end=end)

    def _time_paragraphs(self) -> None:
        """Applies "paragraph 2 takes effect on 1 July" to that paragraph."""
        for sentence in self._sentences:
            named = set(clauses_named(sentence.words)) & {number for number, _ in self._changes}
            if (
                named
                and only_tells_when(sentence.words, self._day_first)
                and not _has_a_verb(sentence.instruction)
            ):
                since = self._period(sentence)[0]
                self._changes = [
                    (n, replace(each, since=since) if n in named else each) for n, each in self._changes
                ]
                self._particular.append(sentence.span)

    def _period(self, sentence: Sentence) -> tuple[str | None, str | None]:
        return period_of(sentence.words, self._day_first)


def _has_a_verb(instruction: Instruction | None) -> bool:
    return instruction is not None and instruction.is_explicit


def _follows(number: str, earlier: str) -> bool:
    if number.isdecimal() and earlier.isdecimal():
        return int(number) == int(earlier) + 1
    return len(number) == len(earlier) == 1 and ord(number) == ord(earlier) + 1
