"""Cuts an amendment into sentences, items and rows, and tells those that may change something from the rest."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from processors.text.language.dates import dates_in
from processors.text.language.quantities import quantities
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, blanked, squeezed, trimmed
from processors.text.lineage.instructions import Act, Instruction, read_instruction
from processors.text.lineage.references import clauses_named

_FLAGS = re.IGNORECASE | re.VERBOSE
_MARKER = r"""(?:\((?:\w{1,2}|[ivx]{1,4})\)|(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVXivx]{1,4})[.)]|\d{1,2}(?:\.\d{1,2})+
    |[A-Z]-\d{1,2}|[-•*]|(?i:item|change|first|second|third|fourth|fifth|sixth)(?:\ \d{1,2}[.:]?|[.:]))"""
_NEXT_LINE = re.compile(rf"\n[ \t]*+(?={_MARKER}\s)", re.VERBOSE)
_NEXT_ITEM = re.compile(r"[;:](?: and)? (?=\(\w\) (?P<item>[^;.]{1,300}(?:\.\d[^;.]{0,300}){0,4}))")
_OWN_NUMBER = re.compile(rf"(?:{_MARKER}|(?i:section|clause)\ \d\d?[.:]|\d\d?(?=\ [A-Z]))\s++", re.VERBOSE)
_CELL_BREAK = re.compile(r" *+\| *+|\t++| {3,}+")
_OLD_AND_NEW = re.compile(
    r"""^(?=[^\n\d.]{0,120}$).*\b(?:current|existing|old|was|now|from|before|previous|original|present|delete)\w*\b
        .*(?:\||\t|\ {3}).*\b(?:new|revised|now|will|to|after|amended|replace|insert|becomes)\w*\b.*\n
        (?P<rows>(?:.*(?:\||\t|\S\ {3,}\S).*\n?|\ {3,}\n)++)""",
    _FLAGS | re.MULTILINE,
)
_PREVIOUSLY = re.compile(r"(?i)\b(?:previously|currently|formerly) reads?\b")
_NOW = re.compile(r"(?i)\bnow\b|\b(?:replaced|amended to|deleted)")

_THE_REST = re.compile(
    r"""\b(?:all|every|no|remaining)\ other\b|\b(?:everything|nothing|all)\ (?:else|not)\b|\bthe\ rest\b
      | \b(?:except|save|other\ than|apart\ from)\ (?:as|to\ the\ extent|for\ the\ (?:changes|above))\b
      | (?<!agree\ )(?<!agreed\ )(?<!unless\ )(?<!or\ )\botherwise\b
      | \bany\ other\ (?:term|provision|clause|section|part|condition|respect|way|right|obligation)
      | \b(?:remaining|other)\ (?:terms|provisions)\b|\b(?:terms|wording|provisions)\ not\ \w+""",
    _FLAGS,
)
_STANDS = re.compile(
    r"""\b(?:un(?:changed|altered|affected|modified|amended)|full\ force|in\ force|stays?|same\ terms|the\ same|ratified
        |confirmed|(?:continues?|remains?|stands?)(?!\ (?:until|through|payable))|affected|varied|modified|changes
        |(?:carr(?:y|ies|ying)|go(?:es)?)\ on|effective)\b""",
    _FLAGS,
)
_SEVERS = re.compile(r"(?i)invalid|unenforceable|illegal|\bvoid\b|sever|terminat|surviv")
_ITSELF = r"""(?:this|the)\ (?:[\w\#-]+\ ){0,3}?(?:amendment|addendum|deed|variation|letter|agreement|note|document
    |instrument|form|order|modification|supplement|extension|record)"""
_FORMALITY = re.compile(
    rf"""\bcounterparts?\b|\b(?:electronic|scanned|facsimile)\ (?:signature|cop)|\bterms\ defined\b
      | \b(?:capitali[sz]ed|defined)\ (?:terms|words)|\bown\ (?:legal\ )?costs\b|\b(?:please|kindly)\ (?:counter)?sign\b
      | \b{_ITSELF}\b[^.]{{0,90}}\b(?:governed|construed|subject\ to\ [\w ]{{0,25}}laws?)\b
      | \blaws?\b[^.]{{0,50}}\b(?:appl(?:y|ies)\ to|governs?)\ (?:this|it)\b""",
    _FLAGS,
)
_SIGNING = re.compile(
    r"""in\ witness|(?:signed|executed|agreed|accepted|approved)\b[^.]{0,25}(?:\bfor\b|\bby\b|\bas\ a\ deed|:|sealed)
      | yours\b|sincerely|\W*by:|sd/-|.{0,90}(?:/s/|\(signed\)|e-signed)|(?:kind|warm|best|with\ warm)\ regards""",
    _FLAGS,
)
# These tell the background, or speak of the amendment itself.
_BACKGROUND = re.compile(
    r"""\b(?:whereas|entered\ into|are\ part(?:y|ies)\ to|refer(?:ence|s)?\ (?:is|to)|by\ and\ between|thank|wish|desire
        |until\ (?:then|that)|now,?\ therefore|by\ signing|omitted\ portions|prevails?|in\ writing,|on\ paper|witnesses
        |is\ (?:made|dated)|(?:was|were|has|have|had)\ (?:been\ )?(?!agreed|decided)\w+ed\b
        |agreed?\ to\ (?:vary|amend|modify)\ the|authori[sz]ed\ to\ (?:agree|sign|bind))
      | ^\W*(?:between|and|parties|re|ref|subject|dated?|to|from)\b\W*:
      | ^this\ (?:\w+\ ){1,2}.*\b(?:expire|be\ signed)""",
    _FLAGS,
)
_LAYS_DOWN = re.compile(
    r"""\b(?:shall|will|(?-i:may)|must|can(?:not)?|need\ not|hereby|agree[sd]?\ (?:to|that)|happy\ to|no\ longer|now
        |instead|waives?|grants?|becomes?|disregard|entitled|payable|today|going\ forward|(?:is|are)\ to)\b""",
    _FLAGS,
)
_PRICED = re.compile(r"[$£€]\s?\d|\d\s?%|\d.* = \d")
_OVERRIDES = re.compile(r"(?i)\b(?:notwithstanding|despite|regardless of|instead of|whatever|waive)")
_NOT_MEASURES = frozenset(("may", "march", "second", "first", "third"))
_LONGEST_INSTRUCTION, _FEWEST_SPACES = 3000, 4


@dataclass(frozen=True, slots=True)
class Sentence:
    start: int
    end: int
    number: str
    # With single spaces and masked quotations, and without its number.
    words: str
    instruction: Instruction | None
    # Where the cells are, if it is a row of a table of old and new words.
    cells: tuple[Span, ...] = ()

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def leads_in(self) -> bool:
        return self.words.endswith((":", ":-", "—", " read"))

    @property
    def keeps_the_rest(self) -> bool:
        rest = _THE_REST.search(self.words)
        is_plain = not (_SEVERS.search(self.words) or has_a_figure(self.words))
        return bool(rest and is_plain and _STANDS.search(self.words))

    @property
    def is_formality(self) -> bool:
        is_aimed = self.cells or (
            self.instruction and (self.instruction.is_aimed or self.instruction.act is Act.EXTEND)
        )
        return not is_aimed and (self.keeps_the_rest or bool(_FORMALITY.search(self.words)))

    @property
    def is_signing(self) -> bool:
        return bool(_SIGNING.match(self.words))

    @property
    def instructs(self) -> bool:
        return self.instruction is not None and not self.is_formality

    def as_a_term(self) -> Instruction | None:
        """Takes a sentence that gives no instruction, and returns None unless it lays down a term."""
        words = self.words
        has_substance = _LAYS_DOWN.search(words) or has_a_figure(words) or (self.number and '"X' in words)
        is_a_term = _PRICED.search(words) or (words.count(" ") >= _FEWEST_SPACES and has_substance)
        if not is_a_term or _BACKGROUND.search(words) or self.is_signing:
            return None
        return Instruction(Act.STATE, clauses_named(words) if _OVERRIDES.search(words) else ())


def sentences_of(text: str) -> Iterator[Sentence]:
    """Takes the text with its quotations masked."""
    rows = dict(_rows(text))
    cuts = {
        0,
        len(text),
        *(start for start, _ in sentences(text)),
        *(m.end() for m in _NEXT_LINE.finditer(text)),
    }
    # An item within a sentence stands alone only if it makes a change of its own.
    cuts |= {m.end() for m in _NEXT_ITEM.finditer(text) if read_instruction(squeezed(m["item"]))}
    for start, cells in rows.items():
        end = text.find("\n", cells[-1][1]) % (len(text) + 1)
        cuts.difference_update(range(start, end))
        cuts |= {start, end}
    carried = None
    for start, end in (trimmed(text, *each) for each in pairwise(sorted(cuts))):
        if start in rows and start < end:
            yield _row(text, start, end, rows[start])
            carried = None
            continue
        start = start if carried is None else carried
        own = _OWN_NUMBER.match(f"{text[start:end]} ")
        words = squeezed(text[start + (own.end() if own else 0) : end])
        # "The words that previously read: …" goes on with "now read: …".
        goes_on = _PREVIOUSLY.search(words) and not _NOW.search(words) and end - start < _LONGEST_INSTRUCTION
        carried = start if start < end and (goes_on or not words) else None
        if words and carried is None:
            number = re.sub(r"(?i)^(?:item|section|clause)|[^\w.]", "", own[0]) if own else ""
            yield Sentence(start, end, number.rstrip("."), words, read_instruction(words))


def has_a_figure(words: str) -> bool:
    """Returns whether it gives a sum, a share or a length of time. A date is none of those."""
    found = quantities(
        blanked(words, ((each.start, each.end) for each in dates_in(words, True))), strictly=True
    )
    has_a_unit = any(not each[0].isdecimal() and each not in _NOT_MEASURES for each in found)
    return has_a_unit and any(each[0].isdecimal() for each in found)


def _rows(text: str) -> Iterator[tuple[int, tuple[Span, ...]]]:
    for table in _OLD_AND_NEW.finditer(text):
        for line in re.compile(r"\S.*").finditer(text, *table.span("rows")):
            edges = [
                line.start(),
                *(at for gap in _CELL_BREAK.finditer(text, *line.span()) for at in gap.span()),
            ]
            cells = tuple(
                (a, b) for a, b in zip(edges[::2], [*edges[1::2], line.end()], strict=True) if a < b
            )
            if len(cells) > 1:
                yield line.start(), cells


def _row(text: str, start: int, end: int, cells: tuple[Span, ...]) -> Sentence:
    place = text[slice(*cells[0])].strip() if len(cells) > 2 else ""
    clauses = clauses_named(f"clause {place}" if place[:1].isdecimal() else place)
    is_new = re.fullmatch(r"(?i)\W*(?:none|nil|n/a|new(?: clause)?)?\W*", text[slice(*cells[-2])])
    return Sentence(
        start,
        end,
        "",
        squeezed(text[start:end]),
        Instruction(Act.INSERT if is_new else Act.EDIT, clauses),
        cells,
    )
