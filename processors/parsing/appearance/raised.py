"""Spells raised characters, so that a footnote's mark never joins the number before it."""

import re

from processors.parsing.numbering import footnote_mark

_MARK = r"(?:\d{1,3}|[a-df-mp-z]|[ivx]{2,5})"
_MARKS = re.compile(rf"[(\[]?{_MARK}[)\]]?(?:(?:\s?[,;–-]\s?|\s|(?<=[)\]]))[(\[]?{_MARK}[)\]]?)*")
_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[kcm]?m|ft|yd)|\d ?in)$")
_TIMES_TEN = re.compile(r"[x×*] ?10$")
_DENOMINATOR = re.compile(r"[/⁄]\d")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")


def spell_raised(before: str, raised: str, after: str = "") -> str:
    """Returns what stands for the raised characters, given the words on each side of them."""
    mark, before = raised.strip(), before[-12:]
    if (mark in ("2", "3") and _UNIT.search(before)) or _TIMES_TEN.search(before):
        return raised.translate(_SUPERSCRIPTS)
    if mark.isdecimal() and _DENOMINATOR.match(after):
        return f" {raised}"
    # The letters of 1st, 2e and Mr are part of their words.
    if not _MARKS.fullmatch(mark) or (
        mark.isalpha() and before[-1:].isalpha() and len(before.split()[-1]) < 3
    ):
        return raised
    marks = " ".join(map(footnote_mark, re.findall(r"\w+(?:[–-]\w+)?", mark)))
    return f" {marks}" + " " * (raised[-1].isspace() or after[:1].isalnum())
