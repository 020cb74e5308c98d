"""Finds the people who signed a document. A name under a blank line has not."""

import re

from processors.text.language.proper_names import is_organisation
from processors.text.language.spans import squeezed

_WORD = r"(?:[A-Z]\.|[A-ZÀ-Þ][^\W\d_]*+(?:['’-][^\W\d_]++)*+)"
_NAME = rf"(?P<name>{_WORD}(?:\s(?:(?:van|von|de|der|bin|binte)\s)?{_WORD}(?!:)){{1,3}})"
_MARK = r"(?i:/s/|sd/-|[(\[](?:e-?|digitally\ )?(?:signed|sgd|signature\b)[^()\[\]\n]{0,24}[)\]])"
_SIGNED = [
    re.compile(pattern, re.VERBOSE | re.MULTILINE)
    for pattern in (
        rf"{_MARK}[ *_]*+{_NAME}",
        rf"{_NAME}(?:,[^,\n(\[]{{1,45}}){{0,2}}[ *]*+(?!/s/){_MARK}(?![ *_]*+[A-Z][a-z])",
        rf"(?i:\b(?:signed|executed|acting)[\ *]*+(?:electronically\ )?by|docusigned\ by)[:*\s]++{_NAME}",
        rf"""(?:^|\|)[ |*]*+(?i:(?:electronically\ )?signed|agreed|accepted|approved\ (?:and|\()
            |countersigned|for\ the)[^:\n]{{0,70}}
            :[ *]*+{_NAME}""",
    )
]
_OFFICE = re.compile(
    r"""\s?\b(?i:name|title|its|by|date|for|the|director|president|chief|vice|secretary|manager|managing|general|head
        |officer|chair\w*|partner|senior|executive|authori[sz]ed|signatory|signature|witness|board|ceo|cfo|coo|source
        |january|february|march|july|september|october|november|december)\b.*""",
    re.VERBOSE,
)
_MOST = 10


def find_signers(text: str, parties: tuple[str, ...]) -> tuple[str, ...]:
    """Takes the text as written, with its rules and blanks."""
    found = sorted((match.start("name"), match["name"]) for each in _SIGNED for match in each.finditer(text))
    names = (
        _OFFICE.sub("", squeezed(name.partition("\n")[0] if " " in name.partition("\n")[0] else name))
        for _, name in found
    )
    organisations = " ".join(each for each in parties if is_organisation(each)).casefold()
    people = {
        name.casefold(): name
        for name in map(_once, names)
        if " " in name and not is_organisation(name) and name.casefold() not in organisations
    }
    return tuple(people.values())[:_MOST]


def _once(name: str) -> str:
    """Drops the printed name that follows a signature."""
    first, *rest = name.split() or [""]
    again = [word.casefold() for word in rest]
    return " ".join([first, *rest[: again.index(first.casefold())]]) if first.casefold() in again else name
