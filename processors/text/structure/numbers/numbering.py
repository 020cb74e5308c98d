"""Finds everything that looks like a clause number. `number_sequence` decides which are real."""

import re
from collections.abc import Iterator

from processors.text.language.numerals import IROHA, NUMBER_WORDS, inserted_after, ordinals, value_of
from processors.text.structure.markers import Boundary, Kind, Marker, boundary_at

_CJK = "[〇零一二三四五六七八九十百千]{1,8}"
_SPELT = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
# The letters of an inserted clause, but not the first of a heading that follows with no space.
_PART = r"\d{1,3}+(?:[A-Z]{1,3}+(?![a-z])(?=[\s.(:])(?<![A-Z]{2}[I-Z])|[a-h](?=[\s.]))?"
_DOTTED = rf"{_PART}(?:\.{_PART}){{1,5}}+"
# Each pattern begins with white space, which the text is given at its start too.
_NUMBER = re.compile(
    rf"""\s(?=[\dACDPST§(]|\w{{1,5}}[.)]\s)(?:
        (?P<word>A(?:rticle|RTICLE)|S(?:ection|ECTION|ec\.|EC\.(?!\s*+\d++\.\d))
            |C(?:lause|LAUSE|hapter|HAPTER)|P(?:art|ART)|T(?:itle|ITLE)|§)\s{{0,12}}+
        (?P<worded>{_DOTTED}|\d{{1,3}}+(?:[A-Z]{{2}}|[A-Za-z])?|[IVXLC]{{1,8}}+|(?i:{_SPELT}))
        (?:[.:]?(?=\s|\Z)|[.:–—-](?=[A-Z])|(?<=\d)(?=[A-Z][a-z]))
      | (?P<dotted>{_DOTTED})(?:\.?\((?P<sub>\w{{1,4}})\)(?=\s)|[.):]?(?=[\s“"]|[A-Z][a-z]|\Z))
      | (?P<single>\d{{1,3}}+(?:[A-Z]{{1,3}}+)?)(?:(?P<stop>\.)(?=[\s“"]|[A-Z][A-Za-z])|(?=[ \t]++[A-Z]))
      | \(\ ?(?P<enclosed>\d{{1,3}}(?:[A-Za-z]{{1,2}}|[-.]\d\d?)?|[A-Za-z]{{1,6}}|[a-z]-\d\d?)\ ?\)(?=[\s(“"A-Z])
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
_FOLLOWING = re.compile(
    r"[\s|☐☑☒]{0,200}+(?:[-–—:][\s|]{0,20}+)?(\(\s?\w{1,5}\s?\)|\d++[a-z]++ [A-Z]|[a-z][A-Z]|.)?"
)
_DIVISION_LEVELS = {"title": 1, "part": 1, "chapter": 2, "編": 1, "编": 1, "章": 2, "節": 3, "节": 3}


def find_numbers(text: str) -> Iterator[Marker]:
    for match in _NUMBER.finditer("\n" + text):
        yield from _western(text, match)
    if not text.isascii():
        yield from map(_cjk, _CJK_NUMBER.finditer("\n" + text))


def _western(text: str, match: re.Match[str]) -> Iterator[Marker]:
    start, end = match.start(), match.end() - 1
    boundary, capital = boundary_at(text, start), _capital_follows(text, end)

    def marker(kind: Kind, label: str, style: str, number: tuple[float, ...] = (), level: int = 0) -> Marker:
        return Marker(start, end, kind, boundary, label, number, style, capital, level)

    if label := match["enclosed"] or match["open"]:
        if ordinals(label) or inserted_after(label):
            yield marker(Kind.ITEM, label, match["closer"] or "()")
            if inner := _STACKED.match(text, end):
                yield Marker(end, inner.end(), Kind.ITEM, boundary, inner[1], style="()")
    elif label := match["single"]:
        if match["stop"] or boundary is Boundary.PARAGRAPH:
            yield marker(Kind.SECTION, label, match["stop"] or "bare", _number(label))
    elif label := match["dotted"]:
        yield marker(Kind.SECTION, label, ".", _number(label))
        if match["sub"] and boundary is Boundary.PARAGRAPH:
            yield marker(Kind.ITEM, match["sub"], "()")
    else:
        word, label = match["word"].lower(), match["worded"]
        number = _number(label)
        capital = capital or text[end : end + 1] == "\n"
        if word in _DIVISION_LEVELS:
            yield marker(Kind.DIVISION, label, word, number, _DIVISION_LEVELS[word])
        elif number:
            label = str(number[0]) if label.lower() in NUMBER_WORDS else label
            kind = Kind.ARTICLE if word == "article" and len(number) == 1 else Kind.SECTION
            if kind is Kind.ARTICLE and number[0] % 1:
                # Article 12a was put in between 12 and 13.
                number = (int(number[0]), ord(label[-1].lower()) - ord("a") + 1)
            yield marker(kind, label, word if kind is Kind.ARTICLE else "§", number)


def _capital_follows(text: str, end: int) -> bool:
    match = _FOLLOWING.match(text, end)
    following = match[1] if match else None
    if following is None or len(following) > 1:
        return True
    return following in "\"“‘'[*" or (following.isalpha() and not following.islower())


def _number(label: str) -> tuple[float, ...]:
    if not label[0].isdecimal():
        return (value,) if (value := value_of(label)) else ()
    number = tuple(
        int(figures) + (int(letters, 36) / 36**4 if letters else 0)
        for figures, letters in re.findall(r"(\d+)([A-Za-z]*)", label)
    )
    return number[:-1] if len(number) > 1 and number[-1] == 0 else number


def _cjk(match: re.Match[str]) -> Marker:
    start, end = match.start("all") - 1, match.end() - 1
    if unit := match["unit"]:
        number = tuple(value_of(numeral) or 0 for numeral in match.group("numeral", "branch") if numeral)
        level = _DIVISION_LEVELS.get(unit, 0)
        kind = Kind.DIVISION if level else Kind.ARTICLE
        return Marker(start, end, kind, label=match["all"], number=number, style=unit, level=level)
    style = "項" if match["paragraph"] else "号" if match["item"] else "（）"
    label = match["paragraph"] or match["item"] or match["enclosed"]
    return Marker(start, end, Kind.ITEM, label=label, style=style)
