"""Reads an amendment: each change that it makes and from when, and the formalities that change nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from processors.text.cards.dates import find_effective, find_later_start, is_cited, takes_effect
from processors.text.language.dates import dates_in, writes_day_first
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, blanked, squeezed, trimmed
from processors.text.lineage.instructions import RENAMES, Act, Instruction, clauses_named, read_instruction
from processors.text.lineage.quotes import masked, quoted_spans

_MARKER = r"""(?:\((?:\w{1,2}|[ivx]{1,4})\)|(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVXivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+
    |[A-Z]-\d{1,2}|[-•*]|(?i:item|change|first|second|third|fourth|fifth|sixth)(?:\ \d{1,2}[.:]?|[.:]))"""
_NEXT_LINE = re.compile(rf"\n[ \t]*+(?={_MARKER}\s)", re.VERBOSE)
_NEXT_ITEM = re.compile(r"[;:](?: and)? (?=\(\w\) (?P<item>[^;.]{1,300}(?:\.\d[^;.]{0,300}){0,4}))")
_OWN_NUMBER = re.compile(
    rf"(?:{_MARKER}|(?i:section|clause)\ \d{{1,2}}[.:]|\d{{1,2}}(?=\ [A-Z]))\s++", re.VERBOSE
)
_THIS = r"(?:this|the)\ (?:[\w#-]+\ ){0,3}?(?:amendment|addendum|deed|variation|letter|agreement|note|document|instrument|form|order|modification|supplement|extension)"
_UNCHANGED = re.compile(
    r"""\b(?:all|every|no|any)\ other\ (?:\w+\ )?(?:terms?|provisions?|respects?|clauses?|changes?|sections?|parts?|conditions)
      | \b(?:everything|nothing|all)\ else\b|\bthe\ rest\ (?:of\ [\w ]{1,25}\ )?(?:stay|carr|remain|is|continu)
      | \b(?:except|save|other\ than|apart\ from)\ (?:as|to\ the\ extent|for\ the\ (?:changes|above))\b[^.]{0,200}
            \b(?:unchanged|full\ force|continues?|remains?|ratified|confirmed|unaffected)
      | \botherwise\ (?:remains?|continues?|unchanged|unaffected|stands)|\b(?:remaining|other)\ (?:terms|provisions)\ """,
    re.IGNORECASE | re.VERBOSE,
)
_STANDS = re.compile(
    r"(?i)\b(?:un(?:changed|altered|affected|modified|amended)|force|stays?|same|ratified|confirmed|continues?|remains?|affected|varied|stands?|before|modified)\b"
)
_SEVERS = re.compile(r"(?i)invalid|unenforceable|illegal|\bvoid\b|sever|terminat|surviv")
_FORMALITY = re.compile(
    rf"""\bcounterparts?\b|\b(?:electronic|scanned|facsimile)\ (?:signature|cop)|\b(?:capitali[sz]ed|defined)\ (?:terms|words)
      | \bterms\ defined\b|\b{_THIS}\b[^.]{{0,90}}\b(?:governed|construed|subject\ to\ [\w ]{{0,25}}laws?)\b
      | \blaws?\b[^.]{{0,50}}\b(?:appl(?:y|ies)\ to|governs?)\ this\b|\bown\ (?:legal\ )?costs\b
      | \bplease\ (?:counter)?sign\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGNING = re.compile(
    r"(?i)in witness|(?:signed|executed|agreed|accepted|approved)\b[^.]{0,25}(?:\bfor\b|\bby\b|\bas a deed|:|sealed)"
    r"|yours\b|sincerely|\W*by:|.{0,90}(?:/s/|\(signed\))|(?:kind|warm|best|with warm) regards"
)
_INTRODUCES = re.compile(r"(?i)\b(?:the following|as follows|below|this (?:table|one|list|schedule))\b")
_HAS_ITS_WORDS = re.compile(r'(?::|\b(?:with|by|read|reads|following|follows|add|substitute),?) "X{12,}')
_FORMER_WORDS = re.compile(
    r'(?i)\b(?:(?:previously|currently|presently|formerly|originally|which) (?:read|reads|provided?s?|stated?s?))[:,\s]*+("X+\.?")'
)
_ATTACHED = re.compile(
    r"(?i)\b(?:by|with|in)\b[^.]{0,40}?\b((?:schedule|exhibit|annex|appendix|attachment)(?: [\w-]{1,4}\b)?)"
)
_EXPIRES = re.compile(
    r"\bthis\ (?:\w+\ )?(?:amendment|addendum|variation|letter|deed)\b[^.]{0,120}\b(?:expires?|lapses?|ceases?\ to\ \w+\ ?\w*)\ (?:on|after)\ $",
    re.IGNORECASE | re.VERBOSE,
)
_PREVIOUSLY, _NOW = (
    re.compile(r"(?i)\b(?:previously|currently|formerly) reads?\b"),
    re.compile(r"(?i)\bnow\b|\b(?:replaced|amended to|deleted)"),
)
_ONLY_QUOTES = re.compile(r"(?i)\breads?:$")
# These tell the background, or speak of the amendment itself.
_RECITAL = re.compile(
    r"""\b(?:whereas|entered\ into|are\ part(?:y|ies)\ to|refer(?:ence|s)?\ (?:is|to)|by\ and\ between|thank|wish|desire
        |until\ then|now,?\ therefore|by\ signing|omitted\ portions|prevails?|in\ writing,|on\ paper|witnesses)
      | ^(?:(?:the\ )?(?:\w+\ )?(?:changes|variations|amendments|revisions)|this\ (?:\w+\ ){1,2}|it\ |(?:clause|section|paragraph)s?\ \d)
        [^.]{0,80}?\b(?:effect|force|appl(?:y|ies)\ from|expire|be\ signed)|\bagreed?\ to\ (?:vary|amend|modify)\ the|\bauthori[sz]ed\ to\ (?:agree|sign|bind)""",
    re.IGNORECASE | re.VERBOSE,
)
_LAYS_DOWN = re.compile(
    r"(?i)\b(?:shall|will|(?-i:may)|must|can(?:not)?|need not|hereby|agrees? (?:to|that)|agreed (?:to|that)|happy to|no longer|now|instead"
    r"|waives?|grants?|goes (?:up|down|to)|becomes?|disregard|entitled|payable|today|going forward|(?:in|de)creased?s?|reduced?s?|rises?|is to|are to)\b"
)
_PRICED = re.compile(r"[$£€]\s?\d|\d\s?%|\d.* = \d")
_OVERRIDES = re.compile(
    r"(?i)\b(?:notwithstanding|despite|regardless of|instead of|whatever|for the purposes of|waive)"
)
_LONGEST_READ, _LONGEST_INSTRUCTION, _FEWEST_WORDS = 200_000, 3000, 4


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


@dataclass(frozen=True)
class Amendment:
    changes: Sequence[Change] = field(default_factory=tuple)
    formalities: Sequence[Span] = field(default_factory=tuple)
    # It says that all else stays as it was, as hardly any other document does.
    keeps_the_rest: bool = False
    # When the changes apply that have no dates of their own.
    since: str | None = None
    until: str | None = None


@dataclass(frozen=True, slots=True)
class _Sentence:
    start: int
    end: int
    number: str
    # With single spaces and masked quotations, and without its number.
    words: str
    instruction: Instruction | None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def leads_in(self) -> bool:
        return self.words.endswith((":", ":-", "—", " read"))

    @property
    def is_formality(self) -> bool:
        is_aimed = self.instruction and (self.instruction.clauses or self.instruction.earlier_clauses)
        return not is_aimed and bool(_UNCHANGED.search(self.words) or _FORMALITY.search(self.words))

    @property
    def changes(self) -> bool:
        return self.instruction is not None and not self.is_formality


def read_amendment(text: str) -> Amendment:
    """Takes the text with its typesetting blanked."""
    return _Reader(text[:_LONGEST_READ]).read()


class _Reader:
    def __init__(self, text: str) -> None:
        self._text, self._quotes = text, quoted_spans(text)
        self._masked, self._day_first = masked(text, self._quotes), writes_day_first(text)
        self._sentences = list(self._split())

    def read(self) -> Amendment:
        changes, formalities, numbers = list[Change](), list[Span](), dict[int, str]()
        # What the dates in these sentences say holds only for some of the changes.
        particular = list[Span]()
        at, heading, since, number = 0, tuple[str, ...](), None, ""
        while at < len(self._sentences):
            sentence, last = self._sentences[at], self._last_of(at)
            number, instruction = sentence.number or number, sentence.instruction
            if sentence.is_formality:
                formalities.append(sentence.span)
            elif _SIGNING.match(sentence.words) and changes and sentence.start > len(self._text) / 2:
                break
            elif (
                sentence.leads_in
                and last == at
                and any(each.changes for each in self._sentences[at + 1 : at + 3])
                and not _ONLY_QUOTES.search(sentence.words)
            ):
                # "Section 4 is amended as follows:" only tells the changes below it where and when they apply.
                heading, since = instruction.clauses if instruction else (), self._period(sentence)[0]
                particular += [sentence.span] * any(each.instruction.act is not Act.STATE for each in changes)
            elif instruction := instruction or _statement(sentence.words):
                if instruction.clauses or instruction.earlier_clauses:
                    heading = ()
                elif instruction.act is not Act.STATE:
                    instruction = replace(instruction, clauses=heading or self._headed(at))
                numbers[sentence.start] = number
                changes += self._changes(sentence, self._sentences[last].end, instruction, since)
                particular.append((sentence.start, self._sentences[last].end))
            at = last + 1
        changes, timing = self._timed(changes, numbers)
        general = blanked(self._masked, [*particular, *timing])
        return Amendment(
            changes,
            formalities,
            any(
                _UNCHANGED.search(each.words)
                and _STANDS.search(each.words)
                and not _SEVERS.search(each.words)
                for each in self._sentences
            ),
            find_effective(general, self._day_first) or find_later_start(general, self._day_first),
            next(
                (each.iso for each in dates_in(self._masked, self._day_first) if self._ends_it(each.start)),
                None,
            ),
        )

    def _split(self) -> Iterator[_Sentence]:
        text = self._masked
        cuts = {
            0,
            len(text),
            *(start for start, _ in sentences(text)),
            *(m.end() for m in _NEXT_LINE.finditer(text)),
        }
        # An item within a sentence stands alone only if it makes a change of its own.
        cuts |= {m.end() for m in _NEXT_ITEM.finditer(text) if read_instruction(squeezed(m["item"]))}
        carried = None
        for start, end in (trimmed(text, *each) for each in pairwise(sorted(cuts))):
            start = start if carried is None else carried
            own = _OWN_NUMBER.match(f"{text[start:end]} ")
            words = squeezed(text[start + (own.end() if own else 0) : end])
            # "The words that previously read: …" goes on with "now read: …".
            goes_on = (
                _PREVIOUSLY.search(words) and not _NOW.search(words) and end - start < _LONGEST_INSTRUCTION
            )
            carried = start if start < end and (goes_on or not words) else None
            if words and carried is None:
                number = re.sub(r"(?i)^(?:item|section|clause)|[^\w.]", "", own[0]) if own else ""
                yield _Sentence(start, end, number.rstrip("."), words, read_instruction(words))

    def _last_of(self, at: int) -> int:
        """Returns the last sentence of the new words that the instruction brings."""
        first, last = self._sentences[at], at
        has_its_words = not first.leads_in and _HAS_ITS_WORDS.search(first.words)
        if not first.changes or has_its_words or not (first.leads_in or _INTRODUCES.search(first.words)):
            return at
        for place, (before, each) in enumerate(pairwise(self._sentences[at:]), at + 1):
            is_first = before is first and first.leads_in
            after_a_table = (
                before.words[-1] not in '.:;"' and before is not first and each.words.endswith(".")
            )
            ends = (
                each.is_formality or _follows(each.number, first.number) or bool(_SIGNING.match(each.words))
            )
            ends = ends or (
                after_a_table and "\n\n" in self._text[before.end : each.start] and len(before.words) > 30
            )
            if (each.changes and (each.number or not is_first)) or (ends and not is_first):
                break
            # A heading at the end belongs to what follows.
            last = place if is_first or len(each.words) > 30 or re.search(r'[\d"]', each.words) else last
            if each.words.startswith('"X') and each.words.endswith('"'):
                break
        return last

    def _headed(self, at: int) -> tuple[str, ...]:
        """Returns the clause that a heading just above names."""
        above = self._sentences[max(at - 1, 0) : at]
        return tuple(
            n
            for each in above
            if len(each.words) < 60 and not each.changes
            for n in clauses_named(each.words)
        )

    def _changes(
        self, sentence: _Sentence, end: int, instruction: Instruction, since: str | None
    ) -> Iterator[Change]:
        own_since, until = (None, None) if instruction.act is Act.EXTEND else self._period(sentence)
        former = _FORMER_WORDS.search(self._masked, sentence.start, sentence.end)
        words = squeezed(self._text[sentence.start : sentence.end])
        quotes = [self._text[a + 1 : b - 1] for a, b in self._quotes if sentence.start <= a < sentence.end]
        if instruction.act is Act.THROUGHOUT and (renames := RENAMES.search(words)):
            quotes = [re.split(r" (?:to|as|under) |[(;]", words[renames.end() :])[0]]
        change = Change(
            sentence.start,
            end,
            instruction,
            words,
            tuple(map(squeezed, quotes)),
            former.span(1) if former else None,
            own_since or since,
            until,
        )
        yield change
        # The new schedule stands after the signatures.
        if (
            instruction.act is Act.REPLACE
            and end == sentence.end
            and (named := _ATTACHED.search(sentence.words))
        ):
            heading = re.compile(
                rf"(?im)^\W*(?:new |revised |replacement )?(?:{re.escape(named[1])}|{named[1].split()[0]})\b"
            )
            if attached := heading.search(self._text, end):
                start, end = trimmed(self._text, attached.start(), len(self._text))
                yield replace(change, start=start, end=end)

    def _period(self, sentence: _Sentence) -> tuple[str | None, str | None]:
        """Returns the days from and until which the sentence says that it applies."""
        words, since = sentence.words, None
        for each in dates_in(words, self._day_first):
            before = words[: each.start].lower()
            if (
                since
                and each.has_day
                and before.endswith((" to ", " until ", " through ", " ending ", " ending on "))
            ):
                return since, each.iso
            is_a_start = takes_effect(words, each) or before.endswith(
                (" from ", " on or after ", " starting ")
            )
            if (
                not since
                and is_a_start
                and not is_cited(words, each)
                and not re.search(r"(?:chang|mov|extend)\w+ from $", before)
            ):
                since = each.first_day
        return since, None

    def _timed(self, changes: list[Change], numbers: dict[int, str]) -> tuple[list[Change], list[Span]]:
        """Applies "paragraph 2 takes effect on 1 July" to that paragraph, and returns such sentences too."""
        timing = list[Span]()
        for sentence in self._sentences:
            named = set(clauses_named(sentence.words)) if not sentence.changes else set()
            meant = [
                each for each in changes if numbers.get(each.start) in named and each.start != sentence.start
            ]
            if meant and (since := self._period(sentence)[0]):
                changes = [replace(each, since=since) if each in meant else each for each in changes]
                timing.append((sentence.start, sentence.end))
        return changes, timing

    def _ends_it(self, date_start: int) -> bool:
        return bool(_EXPIRES.search(squeezed(self._masked[max(date_start - 200, 0) : date_start]) + " "))


def _statement(words: str) -> Instruction | None:
    """Takes a sentence that gives no instruction, and returns None unless it lays down a term."""
    is_a_term = (words.count(" ") >= _FEWEST_WORDS and _LAYS_DOWN.search(words)) or _PRICED.search(words)
    if not is_a_term or _RECITAL.search(words) or _SIGNING.match(words):
        return None
    return Instruction(Act.STATE, clauses_named(words) if _OVERRIDES.search(words) else ())


def _follows(number: str, earlier: str) -> bool:
    if number.isdecimal() and earlier.isdecimal():
        return int(number) == int(earlier) + 1
    return len(number) == len(earlier) == 1 and ord(number) == ord(earlier) + 1
