"""Reads the boxes of a printed form, and whether each is ticked, from how they look."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from processors.parsing.appearance.symbols import TICKED, UNTICKED
from processors.parsing.pages.geometry import Picture, Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.words import DESCENT, Word

SMALLEST_BOX, LARGEST_BOX = 5.5, 24

_MARKS = {"x", "X", "✓", "✔", "✕", "✖", "✗", "✘", "×", "√", "●", "•", "■", "◆", "★"}
EMPTY_BOXES = {UNTICKED, "□", "❏", "❐", "❑", "❒", "◻", "○", "◯", "❍"}
# In ems.
_NEAREST_LABEL = 3
_INKED = 70


def is_box_shaped(rect: Rect) -> bool:
    return SMALLEST_BOX <= rect.width <= LARGEST_BOX and 0.8 < rect.height / rect.width < 1.25


def boxes_among(rules: list[Rect]) -> list[Rect]:
    """Returns the boxes that are drawn as four lines."""
    short = [rule for rule in rules if max(rule.width, rule.height) <= LARGEST_BOX]
    level = sorted((round(rule.left), rule) for rule in short if rule.width > rule.height)
    found = [Rect(*above[:2], *below[2:]) for (x, above), (other, below) in pairwise(level) if x == other]
    found = list(filter(is_box_shaped, found))
    sides = overlaps([box.grown(0.5, -2) for box in found], [e for e in short if e.height > e.width])
    return [box for position, box in enumerate(found) if len(sides.get(position, ())) > 1]


def add_ticks(printed: Printed, boxes: list[Rect], picture: Callable[[], Picture]) -> None:
    """Makes a word of each box that stands beside a label, in place of any mark that was typed into it."""
    _tick_typed_boxes(printed)
    if not boxes:
        return
    # A box is often a fill, a frame and a dot, each drawn by itself.
    nested = overlaps(boxes, boxes)
    boxes = [box for at, box in enumerate(boxes) if at == max(nested[at], key=lambda each: boxes[each].width)]
    words = list(printed.words)
    near = overlaps(
        [box.grown(_NEAREST_LABEL * box.width, -box.height / 4) for box in boxes], [w.rect for w in words]
    )
    found = []
    for position, around in near.items():
        box = boxes[position]
        inside = [words[each] for each in around if _lies_in(words[each], box)]
        labels = [words[each] for each in around if not _lies_in(words[each], box)]
        label = min(labels, key=lambda word: max(word.left - box.right, box.left - word.right), default=None)
        # A row of boxes for the digits of a date, or a figure in a circle, is no choice.
        if label and 0.5 < box.height / label.size < 2.5 and all(word.text in _MARKS for word in inside):
            ink = picture().within(printed.frame.rect(*box.grown(-box.width / 4.5, -box.height / 4.5)))
            if ink.size:
                found.append((box, label, inside, ink.min(axis=2)))
    has_empty_boxes = any(ink.min() > 255 - _INKED for *_, ink in found)
    for box, label, inside, ink in found:
        is_marked, is_filled = np.ptp(ink) > _INKED, ink.max() < 128
        # With no empty one to set it against, a filled box is a bullet.
        if is_marked or not is_filled or has_empty_boxes:
            text = TICKED if is_marked or is_filled else UNTICKED
            printed.words = [word for word in printed.words if word not in inside]
            printed.words.append(word_in(box, text, printed, label))
            drop_frame(printed, box)


def _tick_typed_boxes(printed: Printed) -> None:
    boxes = [word for word in printed.words if word.text in EMPTY_BOXES]
    marks = [word for word in printed.words if word.text in _MARKS] if boxes else []
    for position, inside in overlaps([e.rect.grown(-1, -2) for e in boxes], [e.rect for e in marks]).items():
        boxes[position].text = TICKED
        printed.words = [word for word in printed.words if word is not marks[inside[0]]]


def drop_frame(printed: Printed, box: Rect) -> None:
    """Takes a box's sides out of the page's lines, or they would part it from its label in a table."""
    around = box.grown(2.5, 2.5)
    printed.rules = [
        each for each in printed.rules if not (around.holds(*each[:2]) and around.holds(*each[2:]))
    ]


def _lies_in(word: Word, box: Rect) -> bool:
    return word.left < box.right - 1.5 and word.right > box.left + 1.5


def word_in(rect: Rect, text: str, printed: Printed, label: Word | None) -> Word:
    """Returns a word that fills the rectangle, on the line of its label."""
    size = label.size if label else min(rect.height, 10)
    is_beside = label and rect.top < label.baseline - 0.3 * size < rect.bottom
    baseline = (
        label.baseline if label and is_beside else min(rect.top + 1.2 * size, rect.bottom - DESCENT * size)
    )
    return Word(text, rect.left, rect.right, baseline, size, printed.frame, label.order + 0.5 if label else 0)
