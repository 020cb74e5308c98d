"""Counts the words that a file holds and a person does not read, and tells when a colour hides them."""

import re
from dataclasses import dataclass, field

from schemas.model.text import LeftOut

# Stands for covered words, or the sentence around them would close up and say something else.
REDACTED = "[redacted]"
# Red, green and blue, from 0 to 255.
Colour = tuple[int, int, int]
BLACK, WHITE = (0, 0, 0), (255, 255, 255)
# Of 255, in the channel that differs most. The palest grey in which forms print their hints differs by 50.
LEAST_CONTRAST = 40
# Colours with no channel above this all look black.
DARK = 80

_FIELD = r"(?:sig(?:n(?:ature|er|here)?)?|init(?:ials?)?|date(?:signed)?)"
_ANCHOR = re.compile(
    rf"""
    ^\{{\{{ | \}}\}}$ | _es_[:}}]                       # Adobe's and others', which may hold spaces
    | ^\[\[?[a-z-]{{1,20}}\|                            # [sig|req|signer1], [[s|0]]
    | ^\\\w{{1,40}}\\$ | ^/[a-z]{{1,2}}/$               # \signhere\, /s/
    | ^(?:[\\/^~\#|{{]|\*\*|<<|\[\[) [a-z_]{{1,20}}\d\w{{0,20}} (?:[\\/^~\#|}}]|\*\*|>>|\]\])$
    | ^[\\/^~\#|{{*<\[]{{1,2}} (?:[a-z\d]{{1,20}}_)? {_FIELD} (?:[\d_:][\w:]{{0,60}})? [\\/^~\#|}}*>\]]{{1,2}}$
    | ^(?:sig(?:nature|ner)?|initials?)_?\d{{1,2}}(?:_[a-z]{{1,20}})?$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_SEVERAL = re.compile(rf"{re.escape(REDACTED)}(?: *{re.escape(REDACTED)})+")
# Chinese and Japanese have no spaces, and about two characters to a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\s\u3040-\u30ff\u3400-\u9fff]+")


def count_words(text: str) -> int:
    return len(text.split()) if text.isascii() else len(_WORD.findall(text))


def is_unreadable(ink: Colour, ground: Colour) -> bool:
    contrast = max(abs(one - other) for one, other in zip(ink, ground, strict=True))
    return contrast < LEAST_CONTRAST or max(*ink, *ground) < DARK


def is_anchor(word: str) -> bool:
    """Says whether a white word is a tag that tells a signing service where a signature goes."""
    return bool(_ANCHOR.search(word.rstrip(".,;")))


def join_redactions(text: str) -> str:
    """Makes one mark of several in a row, whose number would tell how many words there were."""
    return _SEVERAL.sub(REDACTED, text) if REDACTED in text else text


@dataclass
class Unseen:
    """Takes the words that a reader of one file leaves out. Each method returns what stands in their place."""

    covered: int = 0
    struck: int = 0
    hidden: int = 0
    covered_pages: set[int] = field(default_factory=set)

    def cover(self, text: str, page: int | None = None) -> str:
        """Takes words that are blacked out, or whited out."""
        if not text.strip():
            return text
        self.covered += count_words(text)
        self.covered_pages |= {page} if page else set()
        return " " * text[0].isspace() + REDACTED + " " * text[-1].isspace()

    def cover_unread(self, words: int, page: int) -> None:
        """Counts the words of a scan that paint hides."""
        self.covered += words
        self.covered_pages |= {page} if words else set()

    def strike(self, text: str) -> str:
        self.struck += count_words(text)
        return ""

    def hide(self, text: str) -> str:
        """Takes words that take no room on the page, such as those of a hidden sheet."""
        self.hidden += count_words(text)
        return ""

    def add(self, part: LeftOut) -> None:
        """Adds those of an attachment, whose pages are not this document's."""
        self.covered += part.covered
        self.struck += part.struck
        self.hidden += part.hidden

    def total(self) -> LeftOut:
        return LeftOut(self.covered, self.struck, self.hidden, tuple(sorted(self.covered_pages)))
