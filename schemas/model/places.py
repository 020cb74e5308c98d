"""Packs where each word of a text stands on its page, and finds the boxes around a span."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

# The edges are in 65,535ths of the page.
_WORD = np.dtype([("start", "<u4"), ("length", "<u2"), ("page", "<u2"), ("edges", "<u2", 4)])
_WHOLE = 0xFFFF


@dataclass(frozen=True, slots=True)
class Box:
    """Frames words on a page as a viewer shows it, in shares of its width and height from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def pack_words(spans: Sequence[tuple[int, int, int]], edges: ArrayLike) -> bytes:
    """Takes each word's start, end and page, and its left, top, right and bottom, in the order of the text."""
    start, end, page = np.reshape(spans, (-1, 3)).T
    words = np.zeros(len(spans), _WORD)
    words["start"], words["length"], words["page"] = start, np.minimum(end - start, _WHOLE), page
    words["edges"] = np.clip(np.nan_to_num(np.reshape(edges, (-1, 4))), 0, 1) * _WHOLE
    return words.tobytes()


def boxes_of(places: bytes, start: int, end: int) -> list[Box]:
    """Returns a box for each run of words on one line that `text[start:end]` touches."""
    words, boxes = np.frombuffer(places, _WORD), list[Box]()
    for word in words[(words["start"] < end) & (words["start"] + words["length"] > start)]:
        box = Box(int(word["page"]), *(round(edge / _WHOLE, 4) for edge in word["edges"].tolist()))
        if boxes and _adjoins(last := boxes[-1], box):
            boxes[-1] = replace(
                last,
                left=min(last.left, box.left),
                top=min(last.top, box.top),
                right=max(last.right, box.right),
                bottom=max(last.bottom, box.bottom),
            )
        else:
            boxes.append(box)
    return boxes


def _adjoins(one: Box, other: Box) -> bool:
    height = min(one.bottom - one.top, other.bottom - other.top)
    shared = min(one.bottom, other.bottom) - max(one.top, other.top)
    gap = max(other.left - one.right, one.left - other.right)
    return one.page == other.page and shared > height / 2 and gap < 2 * height
