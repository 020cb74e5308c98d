"""Finds where a document speaks of another, by its title and its date."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from processors.text.cards.parties import in_lines
from processors.text.language.dates import dates_in
from processors.text.language.sentences import sentences
from processors.text.language.spans import preceding, squeezed
from processors.text.lineage.changes import Amendment
from processors.text.lineage.titles import codes_in, names_an_amendment, number_in, subject_of
from schemas.model.lineage import Mention

_FLAGS = re.IGNORECASE | re.VERBOSE
_NOUNS = r"""agreement|contract|(?:sub)?lease|licen[cs]e|deed|letter|amendment|addendum|variation|supplement(?:al)?
    |modification|policy|handbook|manual|procedure|guidelines|standard|code|terms|deal|order|msa|sow|nda|edition|version
    |statement\ of\ work|note|record|charter|facility(?!\ [A-Z])|list|guide|rules|plan"""
_STOPS = r"""the|an?|our|your|their|its|this|these|that|certain|to|into|by|under|with|in|on|from|as|is|are|all|any|said
    |of|for|replaces?|supersedes?|amends?|varies|modify|between|about|whatever|parties|no|other|such|which|or|each"""
_TITLE = re.compile(
    rf"""(?<![\w-])(?:(?!(?:{_STOPS})\b)[\w&'’/-]++(?:,(?=\ [A-Z]))?\ ){{0,9}}(?:{_NOUNS})\b
        (?:\ (?:of|for)\ (?-i:(?:[A-Z][a-z]++\ ?){{1,3}}(?<!\ ))(?!,?\ \d))?
        (?:\ (?:no\.?\ ?|\#)?\d{{1,2}}\b(?![\w/.-]|\ [a-z]{{3,9}}\ \d{{4}}))?""",
    _FLAGS,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_ITSELF = re.compile(r"(?i)\b(?:this|these) (?:\w+ (?:of|to) )?$")
_SHORT_NAME = re.compile(r"""["“(]\s*(?:the )?["“]?$""")
_NO_FURTHER = re.compile(
    r"""\b(?:this|as\ (?:previously\ |further\ )?(?:amended|varied|changed|modified)|until|expir|with\ effect
        |takes?\ effect|from)\b|[a-z]{3}\.\s""",
    _FLAGS,
)
_NOT_MEANT = re.compile(
    r"""\b(?:not|nothing|no\ bearing|separate|independent|unaffected|except(?:ing)?|other\ than|apart\ from|neither
        |together\ with)\b""",
    _FLAGS,
)
_MAY_REPLACE = re.compile(r"(?i)\b(?:supersed|replac|restate|rescind|place of|former|previous)")
_REPLACES = re.compile(
    r"""\b(?:supersed(?:es?|ing)|replac(?:es?|ing)|restates?|rescinds?|revokes?|(?:in|takes\ the)\ place\ of
        |in\ substitution|formerly|previously\ (?:titled|called|issued)|(?:previous|former)\ (?:title|name))\b""",
    _FLAGS,
)
_IS_REPLACED = re.compile(
    r"(?i)\b(?:is|are|be|hereby)\b[\w ,]{0,40}\b(?:superseded|replaced|restated|withdrawn|rescinded|revoked)\b"
)
_ENDS = r"(?:supersed|replac|revok|rescind|cancell?|terminat|withdraw)"
_ENDS_IT = re.compile(rf"(?i)\b{_ENDS}e?s(?: and \w+)?(?: in its entirety| in full)? (?:the |our )?$")
_OPENS = re.compile(r"(?i)(?:^\W*|[.,:;)] |\bthat )(?:the |our )?$")
_IS_ENDED = re.compile(
    rf"""(?:(?:\ (?:of\ \w+|dated|made|signed|as\ of|on|\d\w*,?|(?-i:[A-Z])\w+)){{0,8}},?)
        \ (?:is|shall\ be|stands)\ (?:hereby\ |now\ )?(?:{_ENDS}(?:ed|n)\b|of\ no\ further)""",
    _FLAGS,
)
_IN_PART = re.compile(r"(?i)\b(?:to the extent|insofar|so far as|only|in part|as to|if|unless|except)\b")
# A title and its date may stand on two lines, or in two cells.
_DATE_BELOW = re.compile(
    r"(?i)(?<=agreement|.contract|....lease)\W{0,3}\n(?=[| ]*(?:dated|\(?\d|original|(?:agreement|contract) date))"
)
_REACH, _AROUND, _TOP, _RECITALS, _LONG = 190, 350, 700, 6000, 15_000
_MOST_PLACES, _LONGEST_DATE = 40, 45


@dataclass(frozen=True)
class MentionFinder:
    text: str
    # The parties' names, which are no part of a title.
    names: Collection[str]
    day_first: bool | None

    def of_an_amendment(self, amendment: Amendment) -> Iterator[Mention]:
        changes = [each for each in amendment.changes if each.instructs]
        yield from self._in_the_opening(
            min(changes[0].start, _LONG) if changes and changes[0].start > _TOP else _LONG
        )
        for change in changes:
            yield from (
                each for each in self._in(change.words[:_RECITALS], True) if each.is_an_amendment or each.date
            )
        yield from (each for each in self._in_the_opening(_LONG) if each.is_revoked)

    def of_a_successor(self, restates: bool) -> Iterator[Mention]:
        """Yields what the document says that it replaces. A restated agreement's recitals name it without saying so."""
        yield from self._in_the_opening(_RECITALS * restates)
        for match in islice(_MAY_REPLACE.finditer(self.text), _MOST_PLACES):
            start = max(match.start() - _AROUND, 0)
            around, at = (
                squeezed(self.text[start : match.end() + _AROUND]),
                len(squeezed(self.text[start : match.end()])),
            )
            sentence = next((around[a:b] for a, b in sentences(around) if a < at <= b), "")
            yield from (each for each in self._in(sentence, False) if each.is_replaced)

    def _in_the_opening(self, length: int) -> Iterator[Mention]:
        for line in _DATE_BELOW.sub(" ", in_lines(self.text[:length])).split("\n"):
            yield from self._in(line, False)

    def _in(self, sentence: str, changes: bool) -> Iterator[Mention]:
        """Takes a sentence with single spaces, and whether it is one that `changes` something."""
        titles = [
            each
            for each in _TITLE.finditer(sentence)
            if not _SHORT_NAME.search(preceding(sentence, each.start(), 9))
        ]
        replaces = None if changes else _REPLACES.search(sentence)
        for at, match in enumerate(titles):
            before = preceding(sentence, match.start(), 120)
            is_replaced = (replaces and replaces.start() < match.end()) or _IS_REPLACED.search(
                sentence, match.end()
            )
            mention = Mention(
                subject_of(match[0], self.names),
                self._date(match, titles[at + 1 :], is_first=not at),
                names_an_amendment(match[0])
                or sentence.lower().startswith((" of variation", " of amend"), match.end()),
                number_in(sentence[match.start() : match.end() + 12]),
                is_replaced=bool(is_replaced) and not changes,
                is_changed=changes,
            )
            mention = replace(mention, is_revoked=mention.is_an_amendment and _is_revoked(match))
            if (mention.subject or mention.date or mention.number) and not (
                _ITSELF.search(before) or _NOT_MEANT.search(before)
            ):
                yield mention
        yield from (
            Mention((code,), is_replaced=True)
            for code in codes_in(sentence[replaces.end() :] if replaces else "")
        )

    def _date(self, title: re.Match[str], later: Sequence[re.Match[str]], is_first: bool) -> str | None:
        sentence = title.string
        others = (each.start() for each in later if each[0][0].isupper() and subject_of(each[0]))
        reach = min(title.end() + _REACH, next(others, len(sentence)))
        stop = _NO_FURTHER.search(sentence, title.end(), reach)
        # As in "On 3 June 2022 the parties signed a lease", and "our January 2024 agreement".
        opens = is_first and sentence.startswith("On ") and len("On ")
        start = opens or max(title.start() - len("31 "), 0)
        for each in dates_in(
            sentence[start : (stop.start() if stop else reach) + _LONGEST_DATE], self.day_first
        ):
            is_after = title.end() <= start + each.start < (stop.start() if stop else reach)
            if is_after or title.start() < start + each.end <= title.end() or (opens and not each.start):
                return each.iso
        return next(iter(_YEAR.findall(title[0])), None)


def _is_revoked(title: re.Match[str]) -> bool:
    """Returns False for "clause 2 of the First Amendment is replaced", which leaves the rest."""
    before, after = preceding(title.string, title.start(), 60), title.string[title.end() :]
    is_ended = _ENDS_IT.search(before) or (_OPENS.search(before) and _IS_ENDED.match(after))
    return bool(is_ended) and not _IN_PART.search(re.split(r"\.\s", after, maxsplit=1)[0])
