"""Finds the words of a document that a change names: by a clause's number, a heading, a term or a quotation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection
from functools import cached_property

from processors.text.language.clause_keys import clause_key
from processors.text.language.numerals import ROMAN
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, trimmed
from processors.text.lineage.threads import binding_text
from processors.text.structure.clause_spans import clause_span
from schemas.model.index import ChunkedDocument

_ROW = re.compile(r"\n(?=[^\n]*(?:\S {3,}\S| \| ))")
_ARABIC = {str(value): numeral for numeral, value in ROMAN.items()}
_PART = r"(?:section|clause|paragraph|schedule|table|part|heading)"
_SCHEDULE, _THE_SCHEDULE = (
    re.compile(r"(?i)(?:the )?(?:schedule|annex|exhibit|appendix)"),
    re.compile(r"(?<!by )\b[Tt]he Schedule\b(?! to)"),
)
_FIRST_WORDS = 12


class Wording:
    def __init__(self, content: ChunkedDocument) -> None:
        self.content, self.text = content, binding_text(content)
        self._starts = [chunk.start for chunk in content.analysis.chunks]

    @cached_property
    def sentences(self) -> list[Span]:
        """Returns the sentences, and each row of a table as one. None runs over the end of a chunk."""
        cuts = {
            *self._starts,
            *(start for start, _ in sentences(self.text)),
            *(m.end() for m in _ROW.finditer(self.text)),
        }
        ordered = sorted(cuts)
        spans = (
            trimmed(self.text, *each) for each in zip(ordered, [*ordered[1:], len(self.text)], strict=True)
        )
        return [(start, end) for start, end in spans if start < end]

    def ordinals(self, start: int, end: int) -> range:
        first = max(bisect_right(self._starts, start) - 1, 0)
        return range(first, max(bisect_left(self._starts, end), first + 1))

    def clause_at(self, offset: int) -> str | None:
        chunk = self.content.analysis.chunks[self.ordinals(offset, offset)[0]]
        return next((number for start, number in reversed(chunk.clauses) if start <= offset), chunk.clause)

    def heading_at(self, offset: int) -> str:
        return " ".join(self.content.analysis.chunks[self.ordinals(offset, offset)[0]].headings[-1:])

    def clause(self, number: str) -> Span | None:
        """Allows for "Article 4(2)" where the text has "IV" and "2", and for a number that only starts a line."""
        key = clause_key(number)
        first, rest = re.split(r"(?=[.(,]|$)", key, maxsplit=1)
        other = _ARABIC.get(first) or str(ROMAN.get(first, first))
        nested = re.sub(r",(\w+)$", r"(\1)", key)
        for each in dict.fromkeys((key, nested, other + rest, key.rpartition(",")[2] if "." in key else key)):
            if span := clause_span(self.content.text, self.content.analysis.chunks, each):
                return span
        opens = re.search(
            rf"(?im)^\W*(?:section |clause )?{re.escape(number)}[.:)]? +\S.*(?:\n.*\S.*)*", self.text
        )
        return opens.span() if opens and not number.isdecimal() else None

    def definitions_named(self, words: str) -> list[Span]:
        return [
            (each.start, each.end)
            for each in self.content.analysis.definitions
            if re.search(
                rf"(?i:(?:definition|meaning) of (?:the term )?)\W{{0,2}}{re.escape(each.term)}\b(?! [A-Z])",
                words,
            )
        ]

    def named_parts(self, words: str, quotes: Collection[str]) -> list[Span]:
        """Returns the definitions and the sections that the words name, as "the Price Schedule" does."""
        analysis, quoted = self.content.analysis, {each.casefold().strip(" .,") for each in quotes}
        headed = [
            (each.start, each.end)
            for each in analysis.outline
            if each.heading and each.end - each.start < len(self.text) / 2
            if each.heading.casefold() in quoted or _is_named(each.heading, words)
        ]
        if (
            schedules := _THE_SCHEDULE.search(words)
            and not headed
            and [
                (each.start, each.end)
                for each in analysis.outline
                if _SCHEDULE.match(each.clause or each.heading)
            ]
        ):
            headed = schedules[: len(schedules) == 1]
        return self.definitions_named(words) + headed

    def table_around(self, span: Span) -> Span:
        start, end = (
            self.text.rfind("\n\n", 0, span[0]) + 1,
            self.text.find("\n\n", span[1]) % (len(self.text) + 1),
        )
        return trimmed(self.text, start, end) if len(_ROW.findall(self.text, start, end)) > 1 else span

    def sentences_with(self, words: str, within: Span | None = None) -> list[Span]:
        start, end = within or (0, len(self.text))
        places = [match.span() for match in pattern_of(words).finditer(self.text, start, end)]
        return (
            [each for each in self.sentences if any(a < each[1] and each[0] < b for a, b in places)]
            if places
            else []
        )


def _is_named(heading: str, words: str) -> bool:
    name = re.escape(re.sub(r"(?i)^the ", "", heading))
    forms = [rf"{_PART}\b[\w ]{{0,16}}\({name}\)", rf"\b{name} {_PART}"]
    forms += [rf"\bthe {name}\b"] * bool(" " in heading and re.search(rf"(?i){_PART}|list|card", heading))
    return name.casefold() in re.escape(words).casefold() and bool(
        re.search("|".join(forms), words, re.IGNORECASE)
    )


def pattern_of(words: str) -> re.Pattern[str]:
    """Matches the words in any case and spacing. Of a long quotation, which may have a slip, only the first count."""
    tokens = words.strip(" .,;").split()[:_FIRST_WORDS]
    spelt = (
        r"(?:and|&)" if each in ("and", "&") else re.sub("['’]", "['’]", re.escape(each)) for each in tokens
    )
    return re.compile(
        r"(?<!\w)(?<!\d[.,])" + r"[\s*>]+".join(spelt) + r"(?![.,]?\d)" if tokens else r"(?!)", re.IGNORECASE
    )
