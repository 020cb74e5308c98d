"""Finds in a scan's pixels what OCR does not tell: lines, strokes through words, boxes and raised figures."""

import re
from itertools import pairwise
from statistics import median_low

import cv2
import numpy as np

from processors.parsing.appearance.unseen import DARK
from processors.parsing.pages.geometry import Affine, Pixels, Rect, overlaps
from processors.parsing.pages.ticks import is_box_shaped
from processors.parsing.pages.words import Look, Word

_LAST_FIGURES = re.compile(r"(\d{1,3}(?:,\d{1,2})*)[.,;:)]*$")
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_CJK = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
# In points.
_LETTER_HEIGHTS = (2.5, 24)
_LARGEST_BLOT = 9


class Ink:
    """Takes upright pixels, `scale` of them to a point. Its results are in points."""

    def __init__(self, pixels: Pixels, scale: float) -> None:
        grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
        self._black = (grey < DARK).astype(np.uint8)
        # A photograph's light is uneven, so each pixel is set against the paper around it.
        reach = round(_LARGEST_BLOT * scale) | 1
        grey = cv2.divide(
            grey, cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((reach, reach), np.uint8)), scale=255
        )
        # Blank paper has no two levels to choose between, and its grain must not count as ink.
        level = min(cv2.threshold(grey, 0, 1, cv2.THRESH_OTSU)[0], float(np.median(grey[::8, ::8])) - 40)
        self._dark, self._scale = (grey <= max(level, 40)).astype(np.uint8), scale

    def letters(self) -> list[Rect]:
        """Returns the blots that have a letter's size."""
        least, most = _LETTER_HEIGHTS
        return [
            each for each in self._blots(self._dark) if least < each.height < most and each.width < 2 * most
        ]

    def rules(self, em: float) -> list[Rect]:
        level = (
            each for each in self._blots(self._runs(1.4 * em, 0)) if each.height < 0.3 * em + each.width / 150
        )
        upright = (
            each for each in self._blots(self._runs(0, 1.4 * em)) if each.width < 0.3 * em + each.height / 150
        )
        return [*level, *upright]

    def bars(self, em: float) -> list[Rect]:
        """Returns the solid black areas that are as high as a line and longer than a word's letter or two."""
        kernel = np.ones((round(0.7 * em * self._scale) | 1, round(2 * em * self._scale) | 1), np.uint8)
        solid = self._blots(np.asarray(cv2.morphologyEx(self._black, cv2.MORPH_OPEN, kernel), np.uint8))
        return [each for each in solid if each.height < 2 * em]

    def strikes(self, rules: list[Rect], words: list[Word]) -> list[Rect]:
        """Returns the rectangles of what is struck through. Unlike an underline, a stroke has letters on both sides."""
        level, found = [rule for rule in rules if rule.width > rule.height], []
        middles = [word.rect.grown(0, -0.15 * word.size) for word in words]
        for position, crossed in overlaps(level, middles).items():
            rule, word = level[position], words[crossed[0]]
            beside = rule._replace(top=rule.top - 0.13 * word.size, bottom=rule.top - 0.03 * word.size)
            below = rule._replace(top=rule.bottom + 0.03 * word.size, bottom=rule.bottom + 0.13 * word.size)
            written = sum(min(words[e].right, rule.right) - max(words[e].left, rule.left) for e in crossed)
            if written > rule.width / 3 and min(self._share(beside), self._share(below)) > 0.14:
                found.append(
                    Rect(rule.left, rule.top - 0.5 * word.size, rule.right, rule.bottom + 0.5 * word.size)
                )
        return found

    def boxes(self, em: float, words: list[Word]) -> list[Rect]:
        def is_framed(box: Rect) -> bool:
            dark, rim = self._within(box), max(round(0.15 * box.width * self._scale), 2)
            sides = (dark[:rim].max(0), dark[-rim:].max(0), dark[:, :rim].max(1), dark[:, -rim:].max(1))
            return bool(min(side.mean() for side in sides) > 0.93)

        def stands_alone(box: Rect) -> bool:
            """A bold O bulges past its straight parts on every side, and a tick reaches past one or two."""
            near, far = box.grown(0.5, 0.5), box.grown(0.5 + 0.1 * em, 0.5 + 0.1 * em)
            left, right = (
                box._replace(left=far.left, right=near.left),
                box._replace(left=near.right, right=far.right),
            )
            top, bottom = (
                box._replace(top=far.top, bottom=near.top),
                box._replace(top=near.bottom, bottom=far.bottom),
            )
            return box.height > 0.68 * em and all(
                self._share(side) < 0.2 for side in (left, right, top, bottom)
            )

        frames = self._blots(
            self._runs(0.55 * em, 0, thicken=False) | self._runs(0, 0.55 * em, thicken=False)
        )
        boxes = [box for box in frames if is_box_shaped(box) and is_framed(box) and stands_alone(box)]
        # Many Chinese characters are framed too.
        among_them = overlaps(boxes, [word.rect for word in words if len(_CJK.findall(word.text)) > 1])
        return [box for position, box in enumerate(boxes) if position not in among_them]

    def mark_raised(self, words: list[Word]) -> None:
        """Marks the figures that end a word and stand above its line. OCR reads most like any other."""
        for word in words:
            word.mark(
                Look.RAISED, (at for at, character in enumerate(word.text) if character in _SUPERSCRIPTS)
            )
            word.text = word.text.translate(str.maketrans(_SUPERSCRIPTS, "0123456789"))
        pairs = [
            (b, word) for b, word in pairwise([*words[:1], *words]) if _LAST_FIGURES.search(word.text[-12:])
        ]
        # The word before shows where the line is, should this one be all raised.
        reaches = [
            word.rect._replace(left=before.left if 0 <= word.left - before.right < word.size else word.left)
            for before, word in pairs
        ]
        letters = self.letters() if pairs else []
        for position, inside in overlaps(reaches, letters).items():
            word, blots = pairs[position][1], sorted(letters[each] for each in inside)
            tall = [each for each in blots if each.height > 0.45 * max(blot.height for blot in blots)]
            foot = median_low(each.bottom for each in tall[: (len(tall) + 1) // 2])
            count = next((n for n, each in enumerate(tall[::-1]) if each.bottom > foot - 0.18 * word.size), 0)
            digits = [at for at, character in enumerate(word.text) if character.isdecimal()][-count:]
            if count and len(digits) == count and _LAST_FIGURES.fullmatch(word.text[digits[0] :]):
                word.mark(Look.RAISED, range(digits[0], digits[-1] + 1))

    def _runs(self, across: float, down: float, thicken: bool = True) -> Pixels:
        """Returns the ink that runs at least so far. It is thickened first, since no scanned line is quite straight."""
        dark = (
            cv2.dilate(self._dark, np.ones((2, 1) if across else (1, 2), np.uint8)) if thicken else self._dark
        )
        kernel = np.ones((round(down * self._scale) | 1, round(across * self._scale) | 1), np.uint8)
        return np.asarray(cv2.morphologyEx(dark, cv2.MORPH_OPEN, kernel), np.uint8)

    def _blots(self, dark: Pixels) -> list[Rect]:
        found = cv2.connectedComponentsWithStats(dark)[2][1:, :4] / self._scale
        return [Rect(x, y, x + width, y + height) for x, y, width, height in found.tolist()]

    def _within(self, rect: Rect) -> Pixels:
        left, top, right, bottom = (
            max(round(e), 0) for e in Affine(a=self._scale, d=self._scale).rect(*rect)
        )
        return self._dark[top : max(bottom, top + 1), left : max(right, left + 1)]

    def _share(self, rect: Rect) -> float:
        dark = self._within(rect)
        return float(dark.mean()) if dark.size else 0
