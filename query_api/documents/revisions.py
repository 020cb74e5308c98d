"""Leads a span from an earlier reading of a file to the same words in today's text, or says that it cannot.

An earlier reading may hold words that are covered. So none of it is returned, and no request can test a guess at them,
or find where one ends and the next begins. Moved offsets do show how many characters a covered passage had.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from cachetools import TTLCache

from infra import background
from processors.text.language.spans import Span
from query_api.candidates import PermittedDocument
from query_api.documents.alignment import Alignment
from query_api.documents.models import DocumentRequest, SpanRequest
from query_api.errors import OutdatedError
from query_api.permitted_index import PermittedIndex
from schemas.events.internal import UNRECORDED
from schemas.model.index import ChunkedDocument, EarlierReading, text_hash

# From this format of the text on, the query log has each span's revision.
_FIRST_RECORDED = 4
_READ_AGAIN = "The file has been read again, and its text has changed."
_ENDS_A_STATEMENT = re.compile(r"(?:[.!?:;。！？][\"'”’)\]」』）]*|\n) *\Z")
_CONTEXT = 8


class _Fit(IntEnum):
    """Says how much like a citation a span looks in one reading."""

    MID_WORD = 0
    WORDS = 1
    # It starts or ends among words that may be covered, whose shape must not show.
    UNSEEN = 2
    STATEMENTS = 3


@dataclass(frozen=True)
class _Comparison:
    earlier: EarlierReading
    today: ChunkedDocument
    alignment: Alignment

    def place(self, start: int, end: int) -> Span | None:
        return self.alignment.place(self.earlier.text, self.today.text, start, end)

    def earlier_fit(self, start: int, end: int) -> _Fit:
        fits = _fits(self.earlier, start, end)
        if _hides_more(self.today, self.earlier) and end <= len(self.earlier.text):
            seen = (self.alignment.shift_at(each) is not None for each in (start, end - 1))
            return min(fit if is_seen else _Fit.UNSEEN for fit, is_seen in zip(fits, seen, strict=True))
        return min(fits)


class Revisions:
    def __init__(self) -> None:
        self._alignments = TTLCache[tuple[str, str], Alignment](32, 600)

    async def check(
        self, index: PermittedIndex, document: PermittedDocument, request: DocumentRequest
    ) -> None:
        """Refuses a request that names another text than today's."""
        named = {request.revision}
        if request.revision == UNRECORDED:
            earlier = await index.earlier_readings(document, _FIRST_RECORDED)
            named = {text_hash(document.revision, each.text) for each in earlier}
        if request.revision is not None and named != {document.manifest.text_hash}:
            raise OutdatedError(
                f"That revision is not the current one, which is {document.manifest.text_hash}. To find cited "
                "words in the current one, read them by their `start`, `end` and `revision`."
            )

    async def span(
        self, index: PermittedIndex, document: PermittedDocument, today: ChunkedDocument, request: SpanRequest
    ) -> tuple[int | None, int | None]:
        """Returns the request's start and end as offsets in today's text."""
        start, end, revision = request.start, request.end, request.revision
        if start is None or end is None or start >= end or revision == document.manifest.text_hash:
            await self.check(index, document, request)
            return start, end
        if revision in (None, UNRECORDED):
            readings = await index.earlier_readings(document, _FIRST_RECORDED)
        else:
            # A revision is a hash of its text, so knowing it would confirm a guess at what is now covered.
            readings = [
                each
                for each in await index.earlier_readings(document)
                if text_hash(document.revision, each.text) == revision and not _hides_more(today, each)
            ]
        compared = [await self._compared(document, today, each) for each in readings]
        if revision is None:
            # A program's own range may well fall between words, so that alone counts only beside a version.
            least = _Fit.WORDS if start and request.version is not None else _Fit.UNSEEN
            if not (compared := _likely_meant(compared, start, end, least)):
                return start, end
        places = {each.place(start, end) for each in compared}
        if len(places) != 1 or (found := places.pop()) is None:
            raise OutdatedError(
                f"{_READ_AGAIN} Those words are no longer there, or cannot be placed. Ask again for a new "
                f"citation. For these offsets in the current text, give `revision` {document.manifest.text_hash}."
            )
        return found

    async def _compared(
        self, document: PermittedDocument, today: ChunkedDocument, old: EarlierReading
    ) -> _Comparison:
        key = text_hash(document.revision, old.text), document.manifest.text_hash
        if (alignment := self._alignments.get(key)) is None:
            alignment = self._alignments[key] = await background.run(
                lambda: Alignment.of(old.text, today.text)
            )
        return _Comparison(old, today, alignment)


def _likely_meant(compared: list[_Comparison], start: int, end: int, least: _Fit) -> list[_Comparison]:
    """Returns the earlier readings that a span with no revision was cited from, which are none if it is today's."""
    meant = []
    for each in compared:
        if each.earlier.text == each.today.text or each.place(start, end) == (start, end):
            continue
        then, now = each.earlier_fit(start, end), min(_fits(each.today, start, end))
        if then == now >= least:
            raise OutdatedError(
                f"{_READ_AGAIN} These offsets fit both readings, so give the citation's `revision`, or "
                f"`{UNRECORDED}` if it has none."
            )
        if then > now and then >= least:
            meant.append(each)
    return meant


def _hides_more(today: ChunkedDocument, earlier: EarlierReading) -> bool:
    return today.left_out.covered > earlier.left_out.covered


def _fits(reading: EarlierReading | ChunkedDocument, start: int, end: int) -> tuple[_Fit, _Fit]:
    """Returns the fit of the span's start, and of its end."""
    text, analysis = reading.text, reading.analysis
    parts = [
        (e.start, e.end) for some in (analysis.chunks, analysis.outline, analysis.definitions) for e in some
    ]
    if end > len(text):
        return _Fit.MID_WORD, _Fit.MID_WORD

    def fit(at: int, inside: int, is_known: bool) -> _Fit:
        if is_known:
            return _Fit.STATEMENTS
        if text[inside].isspace() or (at and text[at - 1].isalnum() and text[at : at + 1].isalnum()):
            return _Fit.MID_WORD
        ends = _ENDS_A_STATEMENT.search(text[max(at - _CONTEXT, 0) : at])
        # The stop in "2.1" ends nothing.
        is_apart = at in (0, len(text)) or text[at : at + 1] == "\n"
        return _Fit.STATEMENTS if is_apart or (ends and not _is_joined(text, at)) else _Fit.WORDS

    return (
        fit(start, start, any(start == first for first, _ in parts)),
        fit(end, end - 1, any(end == last for _, last in parts)),
    )


def _is_joined(text: str, at: int) -> bool:
    return text[at - 1].isascii() and not (text[at - 1].isspace() or text[at].isspace())
