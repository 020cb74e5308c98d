"""Tells whose words each line of an email is: the sender's, or those of an earlier message."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import accumulate, groupby, pairwise

from processors.text.history.openings import Opening, opening_at
from processors.text.language.spans import Span, blanked, squeezed
from schemas.model.text import Heading, Quoted

_MARKS = re.compile(r"^(?:[ \t]{0,4}+>)++", re.MULTILINE)
_EXHIBIT = re.compile(r"^[ \t]*+(?:EXHIBIT|Exhibit) [\w-]{1,6}[ \t]*+$", re.MULTILINE)
_ON_PAPER = re.compile(r"(?im)^\W{0,9}(?:\w+ )?(?:memo(?:randum)?|fax|facsimile)\b(?! ?[:.] ?[+(\d])")
_GREETING = re.compile(r"(?m)^(?:[^\W\d]++ ?){1,4},[ \t]*+$|^(?:Hi|Hello|Thanks|FYI|Sent from my)\b")
_OF_A_DOCUMENT = re.compile(r"(?m)^[^a-z\n]*[A-Z]{4}[^a-z\n]*$|^\s?\d+\.\s")
_SOMETHING_OF_MAIL = re.compile(r"@|\d[:.h]\d\d|Sent:")
# "> 5 years" is a comparison, and ">From" is how a mailbox file escapes that word.
_NO_QUOTATION = re.compile(r"[\d$£€=]|From ")
# How far in a message's own header may stand, and the history of a message that was saved without one.
_BANNER, _FRONT = 1000, 3000
_BRIEF, _FULL_LINE = 300, 60


@dataclass(frozen=True, slots=True)
class Passage:
    start: int
    end: int
    quoted: Quoted

    @property
    def span(self) -> Span:
        return self.start, self.end


@dataclass(eq=False, slots=True)
class _Message:
    author: str | None = None
    day: date | None = None
    is_quoted: bool = True


def find_history(text: str, headings: Sequence[Heading] = ()) -> list[Passage]:
    """Takes the text with its typesetting blanked, and returns each run of an earlier message's words."""
    attached = {each.start: each.end for each in headings if text.startswith("Attachment: ", each.start)}
    passages: list[Passage] = []
    for start, end in pairwise(sorted({0, *attached, len(text)})):
        body = attached.get(start, start)
        found = list(_in_email(text, body, end, is_attached=start in attached))
        # A court filing or a bundle has an email as an exhibit, whose history ends with it.
        exhibits = [] if found else [match.span() for match in _EXHIBIT.finditer(text, body, end)]
        for (_, first), (last, _) in pairwise([*exhibits, (end, end)]):
            found += _in_email(text, first, last, is_attached=False)
        passages += found
    return passages


def without_marks(text: str, passages: Sequence[Passage]) -> str:
    """Blanks the ">" at the start of each quoted line."""
    return blanked(text, (mark.span() for each in passages for mark in _MARKS.finditer(text, *each.span)))


def _in_email(text: str, start: int, end: int, *, is_attached: bool) -> Iterator[Passage]:
    front = text[start : min(end, start + _FRONT)]
    if not _SOMETHING_OF_MAIL.search(front) or not (own := _Lines(front).sender()):
        return
    sender, first = own
    sender.is_quoted = is_attached and sender.author is not None
    lines = _Lines(text[start:end])
    runs = [
        (owner, [at for at, _ in run]) for owner, run in groupby(lines.owners(sender, first), lambda x: x[1])
    ]
    # The rules and empty marks around a quotation go with it.
    edges = [below[0] if owner.is_quoted else above[-1] + 1 for (owner, above), (_, below) in pairwise(runs)]
    for (owner, _), (top, bottom) in zip(runs, pairwise([0, *edges, len(lines.words)]), strict=True):
        if owner.is_quoted:
            quoted = Quoted(author=owner.author, date=owner.day.isoformat() if owner.day else None)
            yield Passage(start + lines.starts[top], min(end, start + lines.starts[bottom]), quoted)


class _Lines:
    def __init__(self, text: str) -> None:
        lines = text.split("\n")
        marks = [match[0] if (match := _MARKS.match(line)) else "" for line in lines]
        self._text = text
        self.starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self.words = [squeezed(line[len(mark) :]) for line, mark in zip(lines, marks, strict=True)]
        # GroupWise puts ">>>" at both ends of the line that names the author.
        self._depths = [
            mark.count(">") - 3 * (">>>" in mark and words.endswith(">>>"))
            for mark, words in zip(marks, self.words, strict=True)
        ]

    def sender(self) -> tuple[_Message, int] | None:
        """Returns the sender and the line after their header, or None if this is no email."""
        after_a_cover = 0
        for at, words in enumerate(self.words):
            if not words or at < after_a_cover or not (opening := opening_at(self.words, at)):
                continue
            above = self._text[self.starts[after_a_cover] : self.starts[at]]
            if not (opening.is_mailed and opening.author) or (opening.is_header and _ON_PAPER.search(above)):
                after_a_cover = at + opening.lines if opening.is_header else after_a_cover
                continue
            is_reply = bool(above.strip()) and opening.is_announced
            if opening.is_header and not (is_reply or _GREETING.search(above)):
                own = _Message(opening.author, opening.stamp.day() if opening.stamp else None)
                return (own, at + opening.lines * (not opening.is_printed)) if len(above) < _BANNER else None
            is_marked = self._depths[self._next(at + opening.lines, at)] > 0
            # A pleading also says "On 3 March at 9:05, Ana wrote:", and goes on in its own words.
            is_sure = _GREETING.search(above) or (is_reply and len(above) < _BANNER) or is_marked
            is_brief = len(above) < _BRIEF and not _OF_A_DOCUMENT.search(above)
            return (_Message(), 0) if is_sure or is_brief else None
        return None

    def owners(self, sender: _Message, first: int) -> Iterator[tuple[int, _Message]]:
        """Yields each line that has words, with the message that it is from."""
        owners, depth, at, latest = {0: sender}, 0, first, _Message()
        yield from ((each, sender) for each in range(first) if self.words[each])
        while (at := self._next(at, -1)) >= 0:
            depth, count = self._depth(at, depth, owners), 1
            opening = opening_at(self.words, at)
            if opening and (level := self._level(at, opening)) is not None:
                depth, count = level, opening.lines
                message = self._message(opening, owners.get(self._depths[at], sender), sender, depth)
                if opening.is_printed and not (depth or opening.is_announced):
                    latest.is_quoted, message.is_quoted, latest = True, sender.is_quoted, message
                owners = {key: each for key, each in owners.items() if key < depth} | {depth: message}
            elif not depth and self._signs(at, sender):
                owners[0] = sender
            owner = owners.setdefault(depth, _Message())
            yield from ((each, owner) for each in range(at, at + count) if self.words[each])
            at += count

    def _next(self, at: int, default: int) -> int:
        return next((each for each in range(at, len(self.words)) if self.words[each]), default)

    def _depth(self, at: int, above: int, owners: dict[int, _Message]) -> int:
        depth, words = self._depths[at], self.words[at]
        below = self._depths[at + 1] if at + 1 < len(self.words) else 0
        if depth == 1 and depth not in owners and _NO_QUOTATION.match(words):
            return 0 if not below or _NO_QUOTATION.match(self.words[at + 1]) else depth
        # A mailer that wraps a quoted line again leaves its last words without a mark.
        before = self.words[at - 1]
        runs_over = len(before) >= _FULL_LINE and before[-1] not in ".?!:" and words[0].islower()
        return above if depth < above == below and runs_over else depth

    def _level(self, at: int, opening: Opening) -> int | None:
        """Returns how many marks the message's own lines have, or None if the opening is only a sentence."""
        depth, below = self._depths[at], self._depths[self._next(at + opening.lines, at)]
        depth = max(depth, self._depths[at + opening.lines - 1]) if opening.is_header else depth
        if opening.is_header:
            return depth if opening.is_mailed else None
        return depth + 1 if below > depth else depth if opening.is_mailed or depth else None

    def _message(self, opening: Opening, quoting: _Message, sender: _Message, depth: int) -> _Message:
        day = opening.stamp.day(quoting.day or sender.day) if opening.stamp else None
        # A bundle goes on with later messages. A day's difference may be one of time zones.
        is_later = bool(day and sender.day and (day - sender.day).days > 1)
        stands_alone = is_later and opening.is_header and not (opening.is_announced or depth)
        return _Message(opening.author, day, is_quoted=sender.is_quoted or not stands_alone)

    def _signs(self, at: int, sender: _Message) -> bool:
        """Tells whether the sender's signature starts here, below a quotation that has no marks."""
        if self.words[at] != "--" or not sender.author:
            return False
        return self.words[self._next(at + 1, at)].startswith(sender.author)
