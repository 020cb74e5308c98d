"""Makes a follow-up stand alone, from the user's own earlier words."""

import re

from query_api.query.parse.words import split_words

_LEANS = re.compile(
    r"^\W*(?:and|but|so|also|then|what about|how about|same)\b"
    r"|\b(?:it|its|that|those|they|them|these)\b(?!\s+(?:agreement|contract|nda))",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:that|those|these|them)\b(?=\W*$|\s+\w+\W*$)|\bexceptions?\W*$", re.IGNORECASE
)
_FEW_WORDS = 3


def leans_on_the_last(topic: str) -> bool:
    """Whether the question could not be asked as the first of a conversation."""
    return bool(_LEANS.search(topic)) or _content(topic) <= 1


def completed(topic: str, earlier: str) -> str:
    """ "What about the Bosch one?" asks the earlier question again, and "how long does that last?" adds to it."""
    if not _content(topic):
        return earlier
    return f"{topic} {earlier}" if _POINTS_BACK.search(topic) and _content(topic) <= _FEW_WORDS else topic


def _content(topic: str) -> int:
    return sum(word.has_content and word.key not in ("one", "ones") for word in split_words(topic))
