"""Splits text into words, in the one spelling in which questions and documents are compared."""

import re
import unicodedata

from processors.text.language.note_marks import RAISED

# The vowel points of Hebrew and Arabic are a part of their word, and a raised figure or a fraction is not.
_LETTER, _POINT = rf"[^\W_{RAISED}¼-¾⅐-⅞]", "[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u064b-\u065f\u0670]"
WORD = re.compile(rf"{_LETTER}{{1,40}}+(?:{_POINT}++{_LETTER}{{0,40}}+){{0,40}}+")


def folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(each for each in unicodedata.normalize("NFKD", word.casefold()) if each.isalnum())


def words_of(text: str) -> list[str]:
    return [folded(word) for word in WORD.findall(unicodedata.normalize("NFC", text))]


def stem(word: str, length: int = 5) -> str:
    """Returns the word's first letters, which "terminate" and "termination" share."""
    return word[:length]


def singular(word: str) -> str:
    return word.removesuffix("s")


def both_numbers(word: str) -> tuple[str, ...]:
    """Returns the spellings that may be its singular and its plural."""
    ones = {singular(word), re.sub("ies$", "y", word), re.sub("(x|ch|sh|ss)es$", r"\1", word)}
    plurals = {
        re.sub("([^aeou])ys$", r"\1ies", re.sub("(x|ch|sh|ss)s$", r"\1es", f"{each}s")) for each in ones
    }
    return tuple(sorted(ones | {each for each in plurals if not each.endswith("ss")}))
