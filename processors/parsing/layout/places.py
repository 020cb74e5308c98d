"""Finds each printed word in the finished text, so that a citation can be shown on its page."""

from typing import NamedTuple

import numpy as np

from processors.parsing.appearance.unseen import REDACTED
from processors.parsing.pages.words import ASCENT, DESCENT, Word
from schemas.model.places import pack_words

# Between two words the text may have bars, a clause's number or a mark for covered words.
_FURTHEST = 48


class Placed(NamedTuple):
    """Holds words that were written in this order, from about this offset on."""

    start: int
    page: int
    words: list[Word]


def pack_places(text: str, written: list[Placed]) -> bytes:
    spans, measures, at = [], list[float](), 0
    for (start, page, words), following in zip(written, [*written[1:], None], strict=False):
        at, end = max(at, start), following.start if following else len(text)
        for word in words:
            if not (shown := word.shown) or shown == REDACTED:
                continue
            limit = min(at + len(shown) + _FURTHEST, end)
            if (found := text.find(shown, at, limit)) < 0:
                # It has lost the hyphen that ended its line, or gained a space after its number.
                found = text.find(shown := shown[:-1] if shown[-1] == "-" else shown[:3], at, limit)
            if found >= 0 and shown:
                at = found + len(shown)
                spans.append((found, at, page))
                measures += (word.left, word.right, word.baseline, word.size, *word.frame)
    left, right, baseline, size, a, b, c, d, e, f = np.reshape(measures, (-1, 10)).T
    corners = [(x, y) for x in (left, right) for y in (baseline - ASCENT * size, baseline + DESCENT * size)]
    shown_at = np.array([(a * x + c * y + e, b * x + d * y + f) for x, y in corners])
    return pack_words(spans, np.concatenate([shown_at.min(axis=0), shown_at.max(axis=0)]).T)
