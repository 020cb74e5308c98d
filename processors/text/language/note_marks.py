"""Sets a footnote's mark apart from the word or the number that it follows."""

import re
import unicodedata

RAISED = "⁰¹²³⁴-⁹"
NOTE_MARK = rf"(?:[{RAISED}]++|\[fn\ [\w–-]{{1,8}}\])"

# The 2 of m² and the power in 3 x 10⁶ are no marks, and one that opens a line starts its note.
_MARK = re.compile(
    rf"""(?=[\[{RAISED}])(?<=[^\n])(?:(?<![\W\d][kcm]m)(?<![\W\d]m)(?<![\W\d](?:ft|yd))|(?![²³]))
        (?<![x×]\ 10)(?<![x×]10)(?<![⁻{RAISED}]){NOTE_MARK}""",
    re.VERBOSE,
)
_HAS_ONE = re.compile(rf"[{RAISED}]")
_LOOKS_LIKE_A_DIGIT = re.compile(rf"(?<=\d)(?=[{RAISED}¼-¾⅐-⅞①-⒛])")


def blank_note_marks(text: str) -> str:
    """Returns a copy of the same length."""
    if "[fn " not in text and (text.isascii() or not _HAS_ONE.search(text)):
        return text
    return _MARK.sub(lambda mark: " " * len(mark[0]), text)


def in_plain_characters(text: str) -> str:
    """Applies Unicode's NFKC, which alone would make 2500001 of "250000¹" and 11⁄2 of "1½"."""
    return unicodedata.normalize("NFKC", _LOOKS_LIKE_A_DIGIT.sub(" ", blank_note_marks(text)))
