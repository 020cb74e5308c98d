"""Finds the heading that follows a clause's number, and the headings that have no number."""

import re
from collections.abc import Iterator

from processors.text.language.sentences import ABBREVIATIONS
from processors.text.language.spans import Span
from processors.text.structure.markers import Boundary, Kind, Marker, boundary_at
from schemas.model.text import ParsedText

_MINOR = """a an and as at be by etc for from in into is its not of on or other our per than the to under upon
    with without your certain between after against"""
_MINOR_WORDS = frozenset(_MINOR.split())
_WORD = re.compile(r"[^\W\d_][\w'’-]*+")
_VERB = re.compile(r"\b(?:shall|will|must|may|means?|is|are|has|have|agrees?)\b")
_SHOUTED_VERB = re.compile(r"\b(?:SHALL|WILL|HEREBY|MEANS)\b")
_SKIP = re.compile(r"[\s|]{0,300}+(?:[-–—:.][\s|]{0,40}+)?")
_RUN_IN_END = re.compile(r"(?<!\b[A-Z])(?<!\bNo)\.(?=\s|\Z|[A-Z(])|:|\s[-–—]\s(?=[A-Z]\w* [a-z])|\n\s*\n")
_LINE_END = re.compile(r"\n")
_CAPITALS = re.compile(r"[A-Z][A-Z ,;&'’-]{6,}?[A-Z](?= ++[A-Z][a-z])")
_GAP = re.compile(r"\s{3}|\t")
_MARKDOWN = re.compile(r"^(#{1,6}) +([^\n]++)", re.MULTILINE)
_SHORT_LINE = re.compile(r"^[ \t]*+([A-Z（][^\n:;|\t]{1,80}+)(?=\n\s*+[^\sa-z])", re.MULTILINE)
_RUN_IN = re.compile(r"\n[ \t]*+([A-Z][a-z][A-Za-z ,;&/'’-]{2,60}+)\.\s++(?=[A-Z(])")
_SENTENCE_GOES_ON = re.compile(r"\(\w{1,5}\) [a-z]")
_LONGEST = 170
_FEWEST_RUN_IN = 4
# Below every level that a file's format can mark.
GUESSED_LEVEL = 20


def is_title(words: str) -> bool:
    """Tells whether the words are capitalised the way headings are."""
    found = _WORD.findall(words)
    if not 0 < len(found) <= 18 or not found[0][0].isupper() or _SHOUTED_VERB.search(words):
        return False
    lower = [word for word in found if word[0].islower() and word not in _MINOR_WORDS]
    return len(lower) <= len(found) // 6 and found[-1] not in _MINOR_WORDS - {"etc"}


def heading_after(text: str, marker: Marker, limit: int | None = None) -> Span | None:
    """Returns the heading on a number's line or the next. `limit` is where the next marker starts."""
    limit = len(text) if limit is None else limit
    skipped = _SKIP.match(text, marker.end, max(limit, marker.end))
    start = skipped.end() if skipped else marker.end
    words = text[start : min(limit, start + _LONGEST)]
    if not words or words[0].islower() or words[0] in "\"“‘'":
        return None
    cut_short = start + len(words) < limit
    run_in, line, gap = (len(end.split(words, 1)[0]) for end in (_RUN_IN_END, _LINE_END, _GAP))
    ends = [min(run_in, line), gap] if words[:line].isupper() or line < 50 else [run_in, line, gap]
    if marker.kind is Kind.ARTICLE and (capitals := _CAPITALS.match(words)):
        ends.insert(0, capitals.end())
    for end in ends:
        if end <= run_in and not (cut_short and end == len(words)) and is_title(words[:end]):
            return start, start + len(words[:end].rstrip())
    unfinished = line == len(words) and (cut_short or _SENTENCE_GOES_ON.match(text, limit))
    if not unfinished and _in_sentence_case(marker, words, line):
        return start, start + len(words[:line].rstrip())
    return None


def _in_sentence_case(marker: Marker, words: str, line: int) -> bool:
    """Recognises a UK or EU heading, which has one capital and a line to itself."""
    heading, below = words[:line].rstrip(), words[line:].lstrip()
    if not heading or heading[-1] in ".,;:—。" or below[:1].islower() or "。" in heading:
        return False
    if marker.kind not in (Kind.ITEM, Kind.SECTION) and len(heading) > 55:
        return not re.search(r"\b(?:shall|will|must)\b", heading)
    if heading.rsplit(None, 1)[-1] in _MINOR_WORDS or _VERB.search(heading) or not heading[0].isalpha():
        return False
    return len(heading) <= 55 and (marker.kind is not Kind.ITEM or bool(below))


def unnumbered_headings(parsed: ParsedText, text: str, section_count: int) -> Iterator[Marker]:
    """Yields the headings that the format marks, and short lines that look like them."""
    marked = {heading.start: (heading.end, heading.level) for heading in parsed.headings}
    for match in _MARKDOWN.finditer(parsed.text):
        marked.setdefault(match.start(), (match.end(), len(match[1])))
    ends = set()
    for start, (end, level) in marked.items():
        words = text[start:end]
        if words.strip() and len(words) <= 2 * _LONGEST:
            ends.add(end := start + len(words.rstrip()))
            yield Marker(end - len(words.strip()), end, Kind.HEADING, level=level)
    for match in _SHORT_LINE.finditer(text):
        start, words = match.start(1), match[1].rstrip()
        end = start + len(words)
        if end not in ends and _looks_like_heading(words) and boundary_at(text, start) is Boundary.PARAGRAPH:
            yield Marker(start, end, Kind.HEADING, level=GUESSED_LEVEL + (not words.isupper()))
    # Where sections have numbers, a paragraph without one belongs to the section above it.
    if len(run_in := _run_in_headings(text)) > 3 * section_count:
        yield from run_in


def _run_in_headings(text: str) -> list[Marker]:
    """Finds headings such as that of "Waiver. No delay", if the document makes a habit of them."""
    found = [
        match
        for match in _RUN_IN.finditer(text)
        if (is_title(match[1]) or (match[1].count(" ") < 7 and not _VERB.search(match[1])))
        and not _ends_in_abbreviation(match[1])
        and boundary_at(text, match.start(1)) is Boundary.PARAGRAPH
    ]
    if sum(is_title(match[1]) for match in found) < _FEWEST_RUN_IN:
        return []
    return [Marker(*match.span(1), Kind.HEADING, level=GUESSED_LEVEL + 2) for match in found]


def _ends_in_abbreviation(words: str) -> bool:
    last = words.split()[-1].lower()
    return len(last) == 1 or last in ABBREVIATIONS


def _looks_like_heading(words: str) -> bool:
    if words[0] == "（":
        return words[-1] == "）"
    if not (words[-1].isalpha() or words[-1] in "?)") or "   " in words or ". " in words:
        return False
    if len(words) > 60 or words.lower() in _MINOR_WORDS:
        return False
    short = len(words) <= 40 and not _VERB.search(words) and words.split()[-1] not in _MINOR_WORDS
    return short or words[-1] == "?" or is_title(words)
