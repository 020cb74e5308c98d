"""Joins the runs of a paragraph, each with its own look, into the words that a person reads there."""

import re
from enum import IntEnum, auto
from itertools import groupby
from operator import itemgetter

from processors.parsing.appearance.raised import spell_raised
from processors.parsing.appearance.unseen import Colour, Unseen, is_anchor, is_unreadable
from processors.parsing.numbering import BULLET, CLAUSE_NUMBER, FOOTNOTE_PREFIX


class Look(IntEnum):
    PLAIN = auto()
    RAISED = auto()
    # Moved up by a distance, which converters also do to line up whole cells and columns.
    LIFTED = auto()
    STRUCK = auto()
    HIDDEN = auto()
    BLACKED_OUT = auto()
    WHITED_OUT = auto()


Run = tuple[str, Look]
# Gives a space where words would otherwise meet, and none before a full stop.
GAP: Run = (" ", Look.HIDDEN)

_PALE = 215
_CLOSES = re.compile(r"\s*+(?:[.,;:!?](?!\w)|[)\]”%。、])")
_LEFT_OVER = re.compile(rf"\s*+({CLAUSE_NUMBER.pattern}|{BULLET})?[\s.,;:“”\"()\[\]]*+")
_FIGURE = re.compile(r"[\d.]*\d")
_OPENERS = tuple("([“‘$€£¥")


def look_on(ink: Colour | None, ground: Colour | None) -> Look | None:
    """Returns how ink vanishes into its ground, or None if it can be read or either is unknown."""
    if ink is None or ground is None or not is_unreadable(ink, ground):
        return None
    return Look.WHITED_OUT if min(ground) > _PALE else Look.BLACKED_OUT


def spell_runs(runs: list[Run], unseen: Unseen, page: int | None = None) -> str | None:
    """Returns the paragraph's words, or None if they were struck and at most its number is left."""
    if len(runs) == 1 and runs[0][1] is Look.PLAIN:
        return runs[0][0]
    merged = [("".join([text for text, _ in same]), look) for look, same in groupby(runs, itemgetter(1))]
    if len(merged) == 1 and merged[0][1] in (Look.PLAIN, Look.LIFTED):
        return merged[0][0]
    lines: list[list[Run]] = [[]]
    for text, look in merged:
        first, *others = text.split("\n") if look is not Look.HIDDEN else (text,)
        lines[-1].append((first, look))
        lines += ([(other, look)] for other in others)
    spelt = [_spell_line(line, unseen, page) for line in lines]
    words = "\n".join(line for line in spelt if line is not None)
    return None if None in spelt and not words.strip() else words


def _spell_line(runs: list[Run], unseen: Unseen, page: int | None) -> str | None:
    line = _Line()
    worded = [(text, look) for text, look in runs if look is not Look.HIDDEN and any(map(str.isalnum, text))]
    for index, (text, look) in enumerate(runs):
        if look is Look.STRUCK:
            unseen.strike(text)
            line.drop(text)
        elif look is Look.HIDDEN:
            unseen.hide(text)
            line.drop(text)
        elif look is Look.WHITED_OUT and all(
            is_anchor(word) or not any(map(str.isalnum, word)) for word in text.split()
        ):
            unseen.hide(text)
            line.drop(" ")
        elif look in (Look.BLACKED_OUT, Look.WHITED_OUT):
            line.add(unseen.cover(text, page))
        elif look is Look.RAISED or (
            look is Look.LIFTED and len(worded) > 1 and not line.end().endswith("\t")
        ):
            following = (each for each, how in runs[index + 1 : index + 4] if how is Look.PLAIN)
            line.add_raised(text, next(following, ""))
        else:
            line.add(text)
    words = "".join(line.pieces)
    if not worded or worded[-1][1] is not Look.STRUCK or not (left := _LEFT_OVER.fullmatch(words)):
        return words
    number, struck = left[1] or "", worded[-1][0].strip()
    # Beside a struck number, such as an old rate, a number is the new one. Before a struck unit it is an amount.
    is_new = number and (CLAUSE_NUMBER.fullmatch(struck) or not any(map(str.isalpha, struck)))
    return (
        words
        if is_new or (_FIGURE.fullmatch(number) and not struck[0].isupper() and struck[0].isalnum())
        else None
    )


class _Line:
    """Closes up the words on each side of those that are dropped."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._dropped = self._spaced = False
        self._bracket = ""

    def end(self) -> str:
        return "".join(piece[-12:] for piece in self.pieces[-3:])

    def drop(self, text: str) -> None:
        self._dropped = True
        self._spaced = self._spaced or text[:1].isspace() or text[-1:].isspace()

    def add(self, text: str) -> None:
        if self._dropped and not text.strip():
            self._spaced = self._spaced or bool(text)
            return
        text, self._bracket = text.removeprefix(self._bracket), ""
        if self._dropped and self.pieces:
            text = self._closed_up(text)
        self._dropped = self._spaced = False
        if text:
            self.pieces.append(text)

    def add_raised(self, text: str, after: str) -> None:
        spelt = spell_raised(self.end(), text, after) if text.strip() else text
        brackets = self.end()[-1:] + after[:1]
        enclosed = FOOTNOTE_PREFIX in spelt and brackets in ("()", "[]")
        if enclosed:
            self.pieces[-1] = self.pieces[-1][:-1]
        self.add(spelt + " " * (enclosed and after[1:2].isalnum()))
        self._bracket = after[:1] if enclosed else ""

    def _closed_up(self, text: str) -> str:
        last = self.pieces[-1]
        if _CLOSES.match(text):
            self.pieces[-1], text = last.rstrip(), text.lstrip()
            return text[1:] if text[0] in ",;" and self.pieces[-1].endswith(text[0]) else text
        if last.endswith(_OPENERS):
            return text.lstrip()
        return text.lstrip() if last[-1:].isspace() else " " * (self._spaced and not text[0].isspace()) + text
