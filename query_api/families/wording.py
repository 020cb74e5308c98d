"""Finds, in a document's text, the words that a change names: by a clause's number, a heading, a term or a quotation."""

import re
from bisect import bisect_left, bisect_right
from functools import cached_property

from processors.text.language.clause_keys import clause_key
from processors.text.language.numerals import ROMAN
from processors.text.language.sentences import sentences
from processors.text.language.spans import Span, trimmed
from processors.text.language.typesetting import blank_typesetting
from processors.text.structure.clause_spans import clause_span
from schemas.model.index import ChunkedDocument

_ROW = re.compile(r"\n(?=[^\n]*(?:\S {3,}\S| \| ))")
_ARABIC = {str(value): numeral for numeral, value in ROMAN.items()}
_FIRST_WORDS = 12


class Wording:
    def __init__(self, content: ChunkedDocument) -> None:
        self.content, self.text = content, blank_typesetting(content.text)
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

    def named_part(self, words: str) -> Span | None:
        """Returns the definition or the section that the words name, as "the Price Schedule" does."""
        analysis = self.content.analysis
        if "definition" in words.lower():
            for each in sorted(analysis.definitions, key=lambda each: -len(each.term)):
                if re.search(rf"(?i:definition of (?:the term )?)\W{{0,2}}{re.escape(each.term)}\b", words):
                    return each.start, each.end
        for section in sorted(analysis.outline, key=lambda each: -len(each.heading)):
            name = re.escape(re.sub(r"(?i)^the ", "", section.heading))
            part = "(?:section|clause|paragraph|schedule|table|part|heading)"
            named = (
                rf"{part}\b[\w ]{{0,16}}[\"“‘'(]{name}\b|\b{name}[\"”’']? {part}"
                + rf"|\bthe {name}\b"
                * (" " in section.heading and bool(re.search(f"(?i){part}|list", section.heading)))
            )
            if (
                section.heading
                and section.end - section.start < len(self.text) / 2
                and re.search(named, words, re.IGNORECASE)
            ):
                return section.start, section.end
        return None

    def sentences_with(self, words: str, within: Span | None = None) -> list[Span]:
        start, end = within or (0, len(self.text))
        places = [match.span() for match in pattern_of(words).finditer(self.text, start, end)]
        return (
            [each for each in self.sentences if any(a < each[1] and each[0] < b for a, b in places)]
            if places
            else []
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
