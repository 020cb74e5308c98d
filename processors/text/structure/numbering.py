"""Finds everything that looks like a clause number. Which of them are real is decided later, by sequence."""

import re
from collections.abc import Iterator

from processors.text.language.numerals import IROHA, WORDS, readings, value_of
from processors.text.structure.marks import Footing, Kind, Mark, capital_follows, footing

_CJK = "[〇零一二三四五六七八九十百千]{1,8}"
_SPELT = "|".join(sorted(WORDS, key=len, reverse=True))
_DOTTED = r"\d{1,3}+(?:\.\d{1,3}+){1,5}+"
# Each pattern begins with white space, which the text is given at its start too.
_NUMBER = re.compile(
    rf"""\s(?=[\dACDPST§(]|\w{{1,5}}[.)]\s)(?:
        (?P<word>A(?:rticle|RTICLE)|S(?:ection|ECTION|ec\.|EC\.(?!\s*+\d++\.\d))
            |C(?:lause|LAUSE|hapter|HAPTER)|P(?:art|ART)|T(?:itle|ITLE)|§)\s{{0,12}}+
        (?P<worded>{_DOTTED}|\d{{1,3}}+[A-Za-z]?|[IVXLC]{{1,8}}+|(?i:{_SPELT}))
        (?:[.:]?(?=\s|\Z)|[.:–—-](?=[A-Z])|(?<=\d)(?=[A-Z][a-z]))
      | (?P<dotted>{_DOTTED})(?:\.?\((?P<sub>\w{{1,4}})\)(?=\s)|[.):]?(?=[\s“"]|[A-Z][a-z]|\Z))
      | (?P<single>\d{{1,3}}+)(?:(?P<stop>\.)(?=[\s“"]|[A-Z][A-Za-z])|(?=[ \t]++[A-Z]))
      | \(\ ?(?P<enclosed>\d{{1,3}}|[A-Za-z]{{1,6}})\ ?\)(?=[\s(“"A-Z])
      | (?P<open>\d{{1,3}}|[A-Za-z]|[ivx]{{2,5}}|[IVX]{{2,5}})(?P<closer>[.)])(?=\s))""",
    re.VERBOSE,
)
_STACKED = re.compile(r"\((\w{1,5})\)(?=\s)")
_CJK_NUMBER = re.compile(
    rf"""\n[ \t\u3000]*+(?P<all>
        第(?P<numeral>{_CJK}|\d{{1,3}})(?P<unit>[条條章節节編编])(?:[の之](?P<branch>{_CJK}|\d{{1,2}}))?(?=[\s（(【])
      | (?P<paragraph>\d{{1,2}})(?=\u3000) | (?P<item>{_CJK}|[{IROHA}])[\u3000、]
      | （(?P<enclosed>{_CJK}|\d{{1,2}})）)""",
    re.VERBOSE,
)
_DIVISION_LEVELS = {"title": 1, "part": 1, "chapter": 2, "編": 1, "编": 1, "章": 2, "節": 3, "节": 3}


def numbers(text: str) -> list[Mark]:
    padded = "\n" + text
    found = [mark for match in _NUMBER.finditer(padded) for mark in _western(text, match)]
    if not text.isascii():
        found += map(_cjk, _CJK_NUMBER.finditer(padded))
    return sorted(found, key=lambda mark: mark.start)


def _western(text: str, match: re.Match[str]) -> Iterator[Mark]:
    start, end = match.start(), match.end() - 1
    stands, capital = footing(text, start), capital_follows(text, end)

    def mark(kind: Kind, label: str, form: str, number: tuple[int, ...] = (), level: int = 0) -> Mark:
        return Mark(start, end, kind, stands, label, number, form, capital, level)

    if label := match["enclosed"] or match["open"]:
        if readings(label):
            yield mark(Kind.ITEM, label, match["closer"] or "()")
            if inner := _STACKED.match(text, end):
                yield Mark(end, inner.end(), Kind.ITEM, stands, inner[1], form="()")
    elif label := match["single"]:
        if match["stop"] or stands is Footing.NEW_PARAGRAPH:
            yield mark(Kind.SECTION, label, match["stop"] or "bare", (int(label),))
    elif label := match["dotted"]:
        yield mark(Kind.SECTION, label, ".", _number(label))
        if match["sub"] and stands is Footing.NEW_PARAGRAPH:
            yield mark(Kind.ITEM, match["sub"], "()")
    else:
        word, label = match["word"].lower(), match["worded"]
        number = _number(label)
        capital = capital or text[end : end + 1] == "\n"
        if word in _DIVISION_LEVELS:
            yield mark(Kind.DIVISION, label, word, number, _DIVISION_LEVELS[word])
        elif number:
            label = str(number[0]) if label.lower() in WORDS else label
            article = word == "article" and len(number) == 1
            if label[0].isdecimal() and label[-1].isalpha():
                # Article 12a was put in between 12 and 13.
                number += (ord(label[-1].lower()) - ord("a") + 1,)
            yield mark(
                Kind.ARTICLE if article else Kind.SECTION, label, "article" if article else "§", number
            )


def _number(label: str) -> tuple[int, ...]:
    if not label[0].isdecimal():
        return (value,) if (value := value_of(label)) else ()
    number = tuple(map(int, re.findall(r"\d+", label)))
    return number[:-1] if len(number) > 1 and number[-1] == 0 else number


def _cjk(match: re.Match[str]) -> Mark:
    start, end = match.start("all") - 1, match.end() - 1
    if unit := match["unit"]:
        number = tuple(value_of(numeral) or 0 for numeral in match.group("numeral", "branch") if numeral)
        level = _DIVISION_LEVELS.get(unit, 0)
        kind = Kind.DIVISION if level else Kind.ARTICLE
        return Mark(start, end, kind, label=match["all"], number=number, form=unit, level=level)
    form = "項" if match["paragraph"] else "号" if match["item"] else "（）"
    return Mark(
        start, end, Kind.ITEM, label=match["paragraph"] or match["item"] or match["enclosed"], form=form
    )
