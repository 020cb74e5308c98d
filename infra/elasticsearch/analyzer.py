"""Turns text into search terms, for indexing and for queries alike.

It is done here because the minimal build of Elasticsearch has no stemmer, accent folding or CJK bigrams. Nor has
it a tokenizer that splits only at spaces, so each term is written in a form that its standard one leaves whole.
A change needs a new index format.
"""

import hashlib
import re
import threading
import unicodedata
from functools import lru_cache

import Stemmer

_STOP_WORDS = """a an and are as at be but by for if in into is it no not of on or such that the their then there
    these they this to was will with"""
# In capitals, so that the server can tell the stop word "will" from the stem of "willing".
STOP_TERMS = {word: word.upper() for word in _STOP_WORDS.split()}

# Kana, Han and Hangul, which are written without spaces or with particles attached.
_CJK = "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\U00020000-\U0003134f"
# The vowel signs of Indic scripts and of Thai, which \w leaves out.
_LETTER = rf"(?:[^\W{_CJK}]|[\u0900-\u0963\u0966-\u0dff\u0e31-\u0e4e])"
# As in Unicode's word boundaries, "U.S", "o'clock", "8.1" and "4,200,000" are each one word.
_JOINER = r"(?:(?<=[^\W\d])['.](?=[^\W\d])|(?<=\d)[.,](?=\d))"
_WORD = re.compile(rf"[{_CJK}]+|{_LETTER}+(?:{_JOINER}{_LETTER}+)*")
_CJK_START = re.compile(f"[{_CJK}]")
_LONGEST_WORD = 255

# Accents, the points of Hebrew and Arabic, soft hyphens and zero-width joiners are dropped.
_DROPPED = [*range(0x300, 0x370), *range(0x591, 0x5BE), *range(0x64B, 0x660), 0xAD, 0x200C, 0x200D]
_DROPPED += [0x5BF, 0x5C1, 0x5C2, 0x5C7, 0x640, 0x670]
# These letters have no decomposition that would drop their stroke or part them.
_FOLDED = {
    "’": "'",
    "ʼ": "'",
    "ø": "o",
    "æ": "ae",
    "œ": "oe",
    "ł": "l",
    "đ": "d",
    "ð": "d",
    "þ": "th",
    "ı": "i",
}
# "Acme™" would otherwise decompose into the word "acmetm", and "Acme´s" into two.
_SYMBOLS = str.maketrans({"™": " ", "℠": " ", "´": "'"})
_ARABIC_FIGURES = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٬٫", "01234567890123456789,.")
_FOLDING = dict.fromkeys(_DROPPED) | str.maketrans(_FOLDED) | _ARABIC_FIGURES
# A raised figure or a fraction would decompose into digits, and join the word before it. That is right only for m².
_RAISED = re.compile(
    r"[⁰¹²³⁴-⁹¼-¾⅐-⅞①-⒛](?<![\W\d]m[²³])(?<![\W\d](?:[kcm]m|ft|yd)[²³])(?<!^m[²³])[⁰¹²³⁴-⁹]*+"
)
# Arabic writes "the", alone or after "and", "in", "like" or "for", as the start of the word.
_ARABIC_ARTICLE = re.compile(r"\A(?:[وفبك]?ال|لل)(?=..)")

_stemmer, _stemming = Stemmer.Stemmer("porter", 0), threading.Lock()


def analyse(text: str, most: int | None = None) -> str:
    """Returns the text's terms with a space between them, or only the first `most`."""
    if not text.isascii():
        decomposed = unicodedata.normalize(
            "NFKD", _RAISED.sub(r" \g<0> ", text).translate(_SYMBOLS)
        ).casefold()
        text = unicodedata.normalize("NFC", decomposed.translate(_FOLDING))
    terms = " ".join(map(_terms_of, _WORD.findall(text.lower())))
    return terms if most is None else " ".join(terms.split()[:most])


@lru_cache(50_000)
def _terms_of(word: str) -> str:
    if _CJK_START.match(word):
        return " ".join(_in_ascii(word[at : at + 2]) for at in range(max(len(word) - 1, 1)))
    word = _ARABIC_ARTICLE.sub("", word[:_LONGEST_WORD].removesuffix("'s"))
    if word in STOP_TERMS or len(word) < 3:
        return STOP_TERMS.get(word) or _in_ascii(word)
    # A stemmer keeps state between calls.
    with _stemming:
        return _in_ascii(_stemmer.stemWord(word))


def _in_ascii(term: str) -> str:
    return term if term.isascii() else f"U{hashlib.blake2b(term.encode(), digest_size=8).hexdigest()}"
