"""Packs where each word of a text stands on its page, and finds the boxes around a span."""

import struct
from bisect import bisect_right
from dataclasses import dataclass, replace

# The word's start and length in the text, its page, and its left, top, right and bottom in 65,535ths.
_WORD = struct.Struct("<IHH4H")
_WHOLE = 0xFFFF


@dataclass(frozen=True, slots=True)
class Box:
    """Frames words on a page as a viewer shows it, in shares of its width and height from the top left."""

    page: int
    left: float
    top: float
    right: float
    bottom: float


def pack_word(start: int, end: int, page: int, edges: tuple[float, float, float, float]) -> bytes:
    """Packs one word. A text's places are its words' in order."""
    left, top, right, bottom = (0 if e < 0 else _WHOLE if e > 1 else int(e * _WHOLE) for e in edges)
    return _WORD.pack(start, min(end - start, _WHOLE), page, left, top, right, bottom)


def boxes_of(places: bytes, start: int, end: int) -> list[Box]:
    """Returns a box for each run of words on one line that `text[start:end]` touches."""

    def word(index: int) -> tuple[int, ...]:
        return _WORD.unpack_from(places, index * _WORD.size)

    indexes, boxes = range(len(places) // _WORD.size), list[Box]()
    for index in indexes[bisect_right(indexes, start, key=lambda each: sum(word(each)[:2])) :]:
        first, _, page, *edges = word(index)
        if first >= end:
            break
        box = Box(page, *(round(edge / _WHOLE, 4) for edge in edges))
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
