"""Checks, without a model, whether a written sentence keeps to its citations."""

import re
import unicodedata
from collections.abc import Sequence

from processors.text.language.words import singular, stem, words_of
from query_api.query.answer.cited_text import CITATION_MARKER
from query_api.query.parse.words import split_words
from schemas.model.citations import Citation

_QUOTE = re.compile(r"""["“„«]([^"“”„«»]+)(?:["”“»]|$)|(?<!\w)['‘]((?:[^'‘’]|['’](?=\w))+)['’](?!\w)""")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*(?:(?:k|m|mn|bn)\b)?", re.IGNORECASE)
_SIGNS = re.compile(r"[$£€¥%]")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*\w|\S+@\S*\w")
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_MEASURES = """hundred thousand million billion half double twice triple hour day week month year dollar euro pound
    january february march april june july august september october november december fortnight quarter dozen
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth fifteenth twentieth thirtieth"""
_MEASURE_WORDS = frozenset(_MEASURES.split())
_OPENING = """yes however clause section article neither otherwise additionally unless except generally therefore
    specifically furthermore"""
_OPENERS = frozenset(_OPENING.split())


def find_fault(sentence: str, supplied: Sequence[Citation]) -> str | None:
    """Returns why the sentence may not be shown, or None if it may."""
    numbers = set(map(int, CITATION_MARKER.findall(sentence)))
    if not numbers or not numbers <= set(range(1, len(supplied) + 1)):
        return "citation"
    cited = [supplied[number - 1] for number in sorted(numbers)]
    claim = CITATION_MARKER.sub(" ", _plain(sentence))
    text = _plain(" ".join(each.text for each in cited))
    labels = _plain(" ".join(f"{each.title} {each.document}" for each in cited))
    for each in cited:
        # The clause's own number may be given as a clause number, but not as an amount.
        own = rf"(?i)\b(?:clause|section|article)\s+{re.escape(each.clause or '')}(?![\d.]*\d|\()"
        claim = re.sub(own, " ", claim) if each.clause else claim
    source = words_of(f"{text} {labels}")
    spoken = f" {' '.join(source)} "
    if any(f" {' '.join(words_of(''.join(quote)))} " not in spoken for quote in _QUOTE.findall(claim)):
        return "quote"
    if not _quantities(claim) <= _quantities(text):
        return "number"
    # Any word opens a sentence with a capital, so there a form of one of the source's words will do.
    stems = {stem(word, 4) for word in source}
    names = {
        word.key
        for word in split_words(claim)
        if word.capital
        or (
            word.text[0].isupper()
            and word.has_content
            and word.key not in _OPENERS
            and stem(word.key, 4) not in stems
        )
    }
    if not set(map(singular, names)) <= {"i", *map(singular, source)}:
        return "name"
    return "address" if any(address not in text for address in _ADDRESS.findall(claim)) else None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _quantities(text: str) -> set[str]:
    """Returns figures, units and months, spelt so that "thirty-five days" equals "35 days"."""
    found = {re.sub(r"\.0+$", "", number.replace(",", "")) for number in _NUMBER.findall(text)}
    said = words_of(text)
    for at, word in enumerate(said):
        before = _VALUES.get(said[at - 1], 0) if at else 0
        after = _VALUES.get("".join(said[at + 1 : at + 2]), 0)
        if word in _VALUES and not (before >= 20 and 0 < _VALUES[word] < 10):
            found.add(str(_VALUES[word] + (after if _VALUES[word] >= 20 and after < 10 else 0)))
    signs = _SIGNS.findall(re.sub(r"(?i)per ?cent", "%", text))
    return found | set(signs) | (set(map(singular, said)) & _MEASURE_WORDS)
