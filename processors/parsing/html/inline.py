"""Finds the words that HTML tags inside another format, such as Markdown, keep a person from reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from processors.parsing.appearance.runs import Look
from processors.parsing.html.page import read_html
from schemas.model.text import ParsedText

# These bound the work for each tag.
_MAX_DEPTH, _MAX_TAG_CHARS = 12, 1000


def unread_spans(text: str, tags: list[re.Match[str]]) -> Iterator[tuple[int, int, Look]]:
    """Yields each unread passage with the tags on its two sides. Takes matches of a tag's slash and name."""
    opened: dict[int, str] = {}
    pairs = _pairs(tags)
    openers = set(pairs.values())
    for tag, following in pairwise(tags):
        if tag.start() in pairs:
            opened.pop(pairs[tag.start()], None)
        elif tag.start() in openers and len(opened) < _MAX_DEPTH and len(tag[0]) <= _MAX_TAG_CHARS:
            opened[tag.start()] = tag[0]
        around = "".join(opened.values())
        is_styled = "=" in around or "hidden" in around
        if is_styled and text[tag.end() : following.start()].strip() and (look := _look_inside(around)):
            yield tag.start(), following.end(), look


def _pairs(tags: list[re.Match[str]]) -> dict[int, int]:
    """Returns where each closing tag's opening one starts. A tag that is never closed hides nothing."""
    waiting, pairs = defaultdict[str, list[int]](list), {}
    for tag in tags:
        same = waiting[tag[2].lower()]
        if not tag[1]:
            same.append(tag.start())
        elif same:
            pairs[tag.start()] = same.pop()
    return pairs


@lru_cache(maxsize=256)
def _look_inside(opening_tags: str) -> Look | None:
    left_out = read_html(f"{opening_tags}word", lambda _content, _name: ParsedText("")).left_out
    counts = {Look.BLACKED_OUT: left_out.covered, Look.STRUCK: left_out.struck, Look.HIDDEN: left_out.hidden}
    return next((look for look, count in counts.items() if count), None)
