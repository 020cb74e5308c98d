"""Makes a follow-up stand alone, from the user's own earlier words."""

import re
from dataclasses import replace

from query_api.query.parse.words import has_content, split_words
from query_api.query.resolve.documents import EARLIER, ResolvedDocuments, ResolvedName
from schemas.model.conversations import Turn

_LEANS = re.compile(
    r"^\W*(?:and|but|so|also|then|what about|how about|same)\b"
    r"|\b(?:it|its|that|those|they|them|these)\b(?!\s+(?:agreement|contract|nda))",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:that|those|these|them)\b(?=\W*$|\s+\w+\W*$)|\bexceptions?\W*$", re.IGNORECASE
)
_FEW_WORDS = 3


def as_follow_up(alone: ResolvedDocuments, topic: str, last: Turn, still_readable: bool) -> ResolvedDocuments:
    """Adds what the last turn implies. `topic` is what is left of the question without its names, however little."""
    # It could not be asked as the first question of a conversation.
    leans = bool(_LEANS.search(topic)) or _content(topic) <= 1
    whole_topic = _completed(topic, last.topic) if leans else topic
    stays = not alone.names and not alone.across and bool(last.named or (leans and last.cited))
    if not stays and whole_topic == topic:
        return alone
    fallback = replace(alone, is_fallback=True) if stays and not leans else None
    if not still_readable:
        # Searching everything instead would answer from a look-alike.
        gone = replace(alone, names=[ResolvedName(EARLIER)], fallback=fallback)
        return gone if stays or not has_content(topic) else alone
    names = [ResolvedName(EARLIER, each) for each in last.named or (last.cited,)] if stays else alone.names
    return replace(
        alone, topic=whole_topic, names=names, excluded=(), inherited=last.sources, fallback=fallback
    )


def _completed(topic: str, earlier: str) -> str:
    """Returns the earlier topic for "What about the Bosch one?", and both for "How long does that last?"."""
    if not _content(topic):
        return earlier
    return f"{topic} {earlier}" if _POINTS_BACK.search(topic) and _content(topic) <= _FEW_WORDS else topic


def _content(topic: str) -> int:
    return sum(word.has_content and word.key not in ("one", "ones") for word in split_words(topic))
