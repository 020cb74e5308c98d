"""Reads sums of money and percentages, spelt so that "£4.2 million" is £4200000."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from processors.text.language.note_marks import blank_note_marks
from processors.text.language.quantities import figure_value

_CODES = "USD|EUR|GBP|AUD|CAD|NZD|SGD|HKD|CHF|JPY|CNY|RMB|INR|ZAR|AED|SEK|NOK|DKK|Rs\\.?"
_NAMES = {"dollar": "$", "pound": "£", "euro": "€", "per cent": "%", "percent": "%"}
_AMOUNT = re.compile(
    rf"""(?P<before>(?:\b[A-Z]{{1,2}})?[$£€¥₹]|\b(?:{_CODES}))?\ ?(?<![\d.,])
        (?P<figure>[0-9]{{1,3}}(?:(?:,[0-9]{{2,3}})+|(?:\.[0-9]{{3}}){{2,}}|(?:\ [0-9]{{3}})+\b)
            |[0-9]{{1,15}})(?P<cents>\.[0-9]+)?
        (?:\ ?(?P<scale>(?ai:k|m|mn|bn|thousand|million|billion))\b)?
        (?:\)?\ ?(?P<after>%|€|(?:{_CODES})\b|(?ai:{"|".join(_NAMES).replace(" ", "[ ]")})))?""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class WrittenAmount:
    start: int
    end: int
    # The currency as it is written, and then a plain number. A percentage ends in its sign.
    value: str


def amounts_in(text: str) -> Iterator[WrittenAmount]:
    for match in _AMOUNT.finditer(blank_note_marks(text)):
        if unit := match["before"] or _NAMES.get((match["after"] or "").lower(), match["after"]):
            # "€12.500" is twelve thousand in Berlin, and twelve and a half in Dublin.
            if len(match["cents"] or "") == len(".500") and unit != "%" and not match["scale"]:
                continue
            number = figure_value(
                re.sub(r"\D", "", match["figure"]) + (match["cents"] or ""), match["scale"] or ""
            )
            yield WrittenAmount(
                *match.span(), f"{number}%" if unit == "%" else f"{unit}{' ' * unit[-1].isalpha()}{number}"
            )
