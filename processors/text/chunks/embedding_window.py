"""Writes what the embedder reads for each chunk, and cuts a chunk again if that would not fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from processors.text.chunks.clause_chunker import ChunkDraft
from processors.text.chunks.splitting import Splitter
from processors.text.language.spans import squeezed, trimmed
from processors.text.structure.tree import ClauseTree

# Characters for the path of headings, and as many again for a lead-in or a header row.
_CONTEXT = 200
_LONGEST_LEAD_IN = 8000


class Window(Protocol):
    """Measures text against what the embedding model reads."""

    @property
    def size(self) -> int:
        """Returns how many tokens of text fit."""

    def count(self, texts: Sequence[str]) -> list[int]:
        """Counts the tokens in each text, however long it is."""


@dataclass(frozen=True, slots=True)
class WindowFitter:
    original: str
    tree: ClauseTree
    splitter: Splitter
    window: Window

    def fit(self, drafts: Sequence[ChunkDraft]) -> list[ChunkDraft]:
        """Trims and cuts the drafts until each fits, and gives each its embedded text."""
        fitted = []
        pending = [(draft, _CONTEXT) for draft in drafts]
        while pending := [(tidy, room) for draft, room in pending if (tidy := self._tidy(draft))]:
            texts = [(self._context(draft, room), self._body(draft)) for draft, room in pending]
            counts = self.window.count([context + body for context, body in texts])
            batch, pending = pending, []
            for (draft, room), (context, body), count in zip(batch, texts, counts, strict=True):
                if count <= self.window.size:
                    draft.embedded_text = context + body
                    fitted.append(draft)
                elif len(context) > len(body):
                    pending.append((draft, min(room, len(context)) // 2))
                elif draft.end - draft.start > 1:
                    pending += ((part, room) for part in self._cut(draft, self.window.size / count))
                else:
                    fitted.append(draft)
        return sorted(fitted, key=lambda draft: draft.start)

    def _tidy(self, draft: ChunkDraft) -> ChunkDraft | None:
        start, end = trimmed(self.original, draft.start, draft.end)
        if start == end:
            return None
        anchor = draft.anchor if start < draft.anchor < end else start
        lead_in = self.splitter.header_above(start) or draft.lead_in
        return ChunkDraft(start, end, lead_in if lead_in and lead_in[0] < start else None, anchor)

    def _body(self, draft: ChunkDraft) -> str:
        return self.splitter.words(draft.start, draft.end) or squeezed(self.original[draft.start : draft.end])

    def _context(self, draft: ChunkDraft, room: int) -> str:
        if room < 8:
            return ""
        path: list[str] = []
        left = room
        # The innermost headings say the most, so the outer ones are the first to go.
        for clause in self.tree.around(draft.anchor, draft.end).lineage():
            if clause.heading and clause.heading[0] < draft.start and left > 0:
                heading = self.splitter.words(*clause.heading)
                if heading and (len(heading) <= left or not path):
                    path.append(heading[:left])
                left -= len(heading)
        lines = [" > ".join(reversed(path))]
        if draft.lead_in:
            start, end = draft.lead_in
            lines.append(_shortened(self.splitter.words(start, min(end, start + _LONGEST_LEAD_IN)), room))
        return "".join(f"{line}\n" for line in lines if line)

    def _cut(self, draft: ChunkDraft, share: float) -> list[ChunkDraft]:
        size = self.splitter.piece(draft.start, draft.end).size
        limit = max(2, int(size * min(0.75, share * 0.8)))
        pieces = self.splitter.split(draft.start, draft.end, limit, paragraphs=False)
        if len(pieces) > 1:
            return [replace(draft, start=piece.start, end=piece.end) for piece in pieces]
        middle = (draft.start + draft.end) // 2
        return [replace(draft, end=middle), replace(draft, start=middle)]


def _shortened(words: str, room: int) -> str:
    """Drops a lead-in's middle, since its subject is at the start and its verb at the end."""
    if len(words) <= room:
        return words
    return f"{words[: room // 2].rsplit(' ', 1)[0]} … {words[-(room // 2) :].split(' ', 1)[-1]}"
