"""Finds where a document speaks of another, by its title and its date."""

import re
from collections.abc import Collection, Iterator

from processors.text.language.dates import dates_in
from processors.text.lineage.titles import codes_in, names_an_amendment, number_in, subject_of
from schemas.model.lineage import Mention

_NOUNS = r"""agreement|contract|(?:sub)?lease|licen[cs]e|deed|letter|amendment|addendum|variation|supplement(?:al)?
    |modification|policy|handbook|manual|procedure|guidelines|standard|code|terms|deal|order|msa|sow|nda|edition|version
    |statement\ of\ work|note|record|charter|facility(?!\ [A-Z])|list|guide|rules|plan"""
_STOPS = r"""the|an?|our|your|their|its|this|these|that|certain|to|into|by|under|with|in|on|from|as|is|are|all|any|said|of|for
    |replaces?|supersedes?|amends?|varies|modify|between|about|whatever|parties|no|other|such|which|or|each"""
_TITLE = re.compile(
    rf"""(?<![\w-])(?P<title>(?:(?!(?:{_STOPS})\b)[\w&'’/-]++(?:,(?=\ [A-Z]))?\ ){{0,9}}(?:{_NOUNS})\b
        (?:\ (?:of|for)\ (?-i:(?:[A-Z][a-z]++\ ?){{1,3}}(?<!\ ))(?!,?\ \d))?(?:\ (?:no\.?\ ?|\#)?\d{{1,2}}\b(?![\w/.-]|\ [a-z]{{3,9}}\ \d{{4}}))?)""",
    re.IGNORECASE | re.VERBOSE,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_ITSELF = re.compile(r"(?i)\b(?:this|these) (?:\w+ (?:of|to) )?$")
_NAMED = re.compile(r"""["“(]\s*(?:the )?["“]?$""")
_NO_FURTHER = re.compile(
    r"(?i)\b(?:this|as (?:previously |further )?(?:amended|varied|changed|modified)|until|expir|with effect|takes? effect|from)\b|[a-z]{3}\. "
)
_NOT_MEANT = re.compile(
    r"(?i)\b(?:not|nothing|no bearing|separate|independent|unaffected|except(?:ing)?|other than|apart from|neither|together with)\b"
)
_REPLACES = re.compile(
    r"(?i)\b(?:supersed(?:es?|ing)|replac(?:es?|ing)|restates?|rescinds?|revokes?|(?:in|takes the) place of|in substitution"
    r"|formerly|previously (?:titled|called|issued)|(?:previous|former) (?:title|name))\b"
)
_IS_REPLACED = re.compile(
    r"(?i)\b(?:is|are|be|hereby)\b[\w ,]{0,40}\b(?:superseded|replaced|restated|withdrawn|rescinded|revoked)\b"
)
_REACH = 190


def mentions_in(
    sentence: str, names: Collection[str], day_first: bool | None, changes: bool
) -> Iterator[Mention]:
    """Takes a sentence with single spaces, and whether it is one that `changes` something."""
    titles = [each for each in _TITLE.finditer(sentence) if not _NAMED.search(sentence, 0, each.start())]
    dates, replaces = list(dates_in(sentence, day_first)), _REPLACES.search(sentence)
    for at, match in enumerate(titles):
        before, title = sentence[: match.start()], match["title"]
        if _ITSELF.search(before) or _NOT_MEANT.search(before[-120:]):
            continue
        subject = subject_of(title, names)
        others = (
            each.start()
            for each in titles[at + 1 :]
            if subject_of(each["title"]) and each["title"][0].isupper()
        )
        reach = min(match.end() + _REACH, next(others, len(sentence)))
        stop = _NO_FURTHER.search(sentence, match.end(), reach)
        after = (each.iso for each in dates if match.end() <= each.start < (stop.start() if stop else reach))
        # As in "our January 2024 agreement", and "On 3 June 2022 the parties signed a lease".
        within = (
            each.iso
            for each in dates
            if match.start() < each.end <= match.end()
            or (each.start < 8 and not at and each.end < match.start() and before.startswith("On "))
        )
        year = _YEAR.search(title)
        is_replaced = bool(replaces and replaces.start() < match.end()) or bool(
            _IS_REPLACED.search(sentence, match.end())
        )
        mention = Mention(
            subject,
            next(within, None) or next(after, None) or (year[0] if year else None),
            names_an_amendment(title)
            or bool(re.match(r"(?i) of (?:variation|amendment)", sentence[match.end() :])),
            number_in(sentence[match.start() : match.end() + 12]),
            is_replaced and not changes,
            changes,
        )
        if mention.subject or mention.date or mention.number:
            yield mention
    for code in codes_in(sentence[replaces.end() :]) if replaces and not changes else ():
        yield Mention((code,), is_replaced=True)


def speaks_of_replacing(text: str) -> Iterator[int]:
    """Yields the places where the text may say that it replaces another."""
    return (
        match.start()
        for match in re.finditer(r"(?i)\b(?:supersed|replac|restate|rescind|place of|former|previous)", text)
    )
