"""Marks the characters that a person cannot see.

Where paint lies over words, or they have the colour of what is under them, the page is drawn again without them. A
character that made no difference to the picture was not to be seen, whatever clips, masks and blends were at work.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import cast

import numpy as np
import pypdfium2.raw as pdfium
from more_itertools import map_reduce

from processors.parsing.appearance.unseen import DARK, LEAST_CONTRAST, WHITE, Colour, is_anchor, is_unreadable
from processors.parsing.pages.geometry import Picture, Pixels, Rect, overlaps
from processors.parsing.pages.words import Look, Word
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import Drawing, Patch, Writing
from processors.parsing.pdf.text_layer import TextLayer

# A picture over this much of the page is a scan, and shows the words that it lies on.
_SCAN = 0.6
# A visible letter changes a fifth of its pixels or more. One at the edge of a box may show a sliver.
_NO_TRACE, _SLIVER = 0.04, 0.14


@dataclass(slots=True)
class _Suspect:
    word: Word
    position: int
    writing: Writing
    # Its middle, without the ascenders and descenders that a narrow box leaves showing, in shares of the page.
    core: Rect
    is_under_paint: bool
    # Only the picture of a scan shows it.
    is_pictured: bool


class Covers:
    def __init__(self, canvas: Canvas, layer: TextLayer, drawing: Drawing) -> None:
        self._canvas, self._layer, self._drawing = canvas, layer, drawing
        inks = {each.ink for each in drawing.writings.values() if each.ink}
        first = min((each.order for each in drawing.writings.values()), default=0)
        self._patches = [
            each
            for each in drawing.patches
            if each.order > first or not each.colour or any(is_unreadable(ink, each.colour) for ink in inks)
        ]
        self._faint = list[Word]()

    def mark(self, groups: list[list[Word]], redactions: list[Rect]) -> None:
        """Takes the words at each angle, the upright ones first."""
        suspects = [each for words in groups if words for each in self._suspects(words, redactions)]
        # A white label may lie on the box that hides black words, so each ink is taken away by itself.
        kinds = map_reduce(suspects, lambda e: None if e.is_pictured else min(e.writing.ink or WHITE) > 127)
        for kind, some in kinds.items():
            (self._mark_pictured if kind is None else self._mark_written)(some)
        self._judge_faint(groups[0])

    def mark_added(self, words: list[Word], redactions: list[Rect], are_drawn: bool) -> None:
        """Takes words that are not in the text layer: those of OCR, or a form's values, which the picture lacks."""
        for word in words:
            plane = self._canvas.plane_of(word.frame)
            rects = [word.rect.grown(0, -0.3 * word.size)]
            is_redacted = overlaps(rects, [plane.rect(*each) for each in redactions])
            if is_redacted or (
                not are_drawn
                and overlaps(rects, [plane.rect(*each.rect) for each in self._drawing.patches])
                and (self._canvas.picture.within(word.frame.rect(*rects[0])).max(axis=2) < DARK).mean() > 0.6
            ):
                word.mark(Look.COVERED)

    def _suspects(self, words: list[Word], redactions: list[Rect]) -> Iterable[_Suspect]:
        plane = self._canvas.plane_of(words[0].frame)
        page = plane.rect(*self._canvas.bounds)
        for word in words:
            if word.right < 0 or word.left > page.right or not 0 < word.baseline < page.bottom + word.size:
                word.mark(Look.HIDDEN)
        areas = [
            plane.rect(*e)
            for e in (*(each.rect for each in self._patches), *self._drawing.faint, *redactions)
        ]
        faint, redacted = len(self._patches), len(self._patches) + len(self._drawing.faint)
        middles = [word.rect.grown(0, -0.3 * word.size) for word in words] if areas else []
        for index, near in overlaps(middles, areas).items():
            word = words[index]
            for position, cell in enumerate(self._layer.glyphs(word)):
                over = [each for each in near if areas[each].holds(*cell.rect.middle)]
                if over and over[-1] >= redacted:
                    word.mark(Look.COVERED, [position])
                elif writing := self._drawing.writings.get(self._layer.drawn_by(word.glyphs[position])):
                    patches = [self._patches[each] for each in over if each < faint]
                    if suspect := self._suspect(word, position, cell, writing, patches, near[-1] >= faint):
                        yield suspect

    def _suspect(
        self, word: Word, position: int, cell: Word, writing: Writing, patches: list[Patch], is_faint: bool
    ) -> _Suspect | None:
        later = [each for each in patches if each.order > writing.order]
        paint = [each for each in later if each.colour or (writing.ink and not self._is_a_scan(each))]
        ink, is_pictured = writing.ink, not writing.ink or len(paint) < len(later)
        if not (
            later or is_faint or not ink or any(not e.colour or is_unreadable(ink, e.colour) for e in patches)
        ):
            return None
        top, bottom = cell.baseline - 0.5 * cell.size, cell.baseline - 0.03 * cell.size
        core = Rect(cell.left, top, cell.right, bottom)
        if not is_pictured:
            core = self._canvas.plane_of(word.frame).rect(*self._layer.ink(word.glyphs[position]))
            if core.height > 0.4 * cell.size and core.bottom > top + 0.2 * cell.size:
                core = core._replace(top=max(core.top, top), bottom=min(core.bottom, bottom))
        return _Suspect(word, position, writing, word.frame.rect(*core), bool(paint), is_pictured)

    def _is_a_scan(self, patch: Patch) -> bool:
        page = self._canvas.bounds
        return patch.rect.width * patch.rect.height > _SCAN * page.width * page.height

    def _mark_written(self, suspects: list[_Suspect]) -> None:
        writings = {each.writing.order: each.writing for each in suspects}
        if any(each.is_under_paint for each in suspects):
            # PDFium's text has only the first of two equal objects, and the second may be drawn over the paint.
            read = set(map(self._layer.drawn_by, range(self._layer.count)))
            writings |= {e.order: e for address, e in self._drawing.writings.items() if address not in read}
        picture, without = self._canvas.picture, self._without(writings.values())
        for some in map_reduce(suspects, lambda each: each.word).values():
            traces = {e.position: _trace(picture.within(e.core), without.within(e.core)) for e in some}
            unseen = {position for position, trace in traces.items() if trace < _NO_TRACE}
            for each in some:
                at = each.position
                if at in unseen or (traces[at] < _SLIVER and unseen & {at - 1, at + 1}):
                    self._mark_unseen(each, picture)

    def _mark_pictured(self, suspects: list[_Suspect]) -> None:
        """The text layer of a scan stands only roughly where its words do, so white between letters says nothing."""
        picture = self._canvas.picture
        under_paint = any(each.is_under_paint for each in suspects)
        without = (
            self._without([*self._drawing.pictures, *(e.writing for e in suspects)]) if under_paint else None
        )
        for word, some in map_reduce(suspects, lambda each: each.word).items():
            cores = [picture.within(each.core) for each in some]
            if all(core.size and core.min() > DARK and np.ptp(core) < LEAST_CONTRAST for core in cores):
                word.mark(Look.COVERED if some[0].is_under_paint else Look.HIDDEN, (e.position for e in some))
                self._faint.append(word)
                continue
            gone = [
                bool(core.size and core.max() < DARK)
                or bool(without and each.is_under_paint and not _trace(core, without.within(each.core)))
                for each, core in zip(some, cores, strict=True)
            ]
            # A dark cell or two may be bold stems, and a few light ones among many dark a label on the box.
            if sum(gone) > len(gone) / 2 and (len(gone) > 1 or _is_black(picture, word)):
                word.mark(Look.COVERED, (each.position for each in some))
            elif sum(gone) > 2:
                word.mark(
                    Look.COVERED, (e.position for e, is_gone in zip(some, gone, strict=True) if is_gone)
                )

    def _mark_unseen(self, suspect: _Suspect, picture: Picture) -> None:
        word, pixels = suspect.word, picture.within(suspect.core)
        ground = cast("Colour", tuple(pixels.mean(axis=(0, 1))[::-1])) if pixels.size else WHITE
        if suspect.is_under_paint or not is_unreadable(ground, WHITE):
            # Without paint or a like colour to hide it, it is only a glyph that this machine has no font for.
            if suspect.is_under_paint or is_unreadable(suspect.writing.ink or ground, ground):
                word.mark(
                    Look.COVERED if any(map(str.isalnum, word.text)) else Look.HIDDEN, [suspect.position]
                )
        elif any(self._canvas.to_shares.rect(*e).holds(*suspect.core.middle) for e in self._drawing.faint):
            word.mark(Look.HIDDEN, [suspect.position])
            self._faint.append(word)

    def _judge_faint(self, upright: list[Word]) -> None:
        """White words among the text were whited out. Those in the margin are a printer's or a program's notes."""
        seen = [word.rect for word in upright if not word.looks] if self._faint else []
        if seen:
            body = Rect.around([corner for each in seen for corner in (each[:2], each[2:])])
            for word in dict.fromkeys(self._faint):
                is_among = word.frame is upright[0].frame and body.top < word.rect.middle[1] < body.bottom
                if is_among and not is_anchor(word.text) and any(map(str.isalnum, word.text)):
                    word.mark(Look.COVERED, [at for at, e in enumerate(word.looks or ()) if e is Look.HIDDEN])

    def _without(self, objects: Collection[Writing]) -> Picture:
        for each in objects:
            pdfium.FPDFPageObj_SetIsActive(each.handle, False)
        picture = self._canvas.draw()
        for each in objects:
            pdfium.FPDFPageObj_SetIsActive(each.handle, True)
        return picture


def _trace(drawn: Pixels, without: Pixels) -> float:
    """Returns the share of the pixels that differ to the eye."""
    if not drawn.size:
        return 1
    lighter, darker = np.maximum(drawn, without), np.minimum(drawn, without)
    return float(((lighter - darker > LEAST_CONTRAST // 2) & (lighter > DARK)).any(axis=2).mean())


def _is_black(picture: Picture, word: Word) -> bool:
    around = picture.within(word.frame.rect(*word.rect.grown(0.1 * word.size, -0.3 * word.size)))
    return bool(around.size and around.max() < DARK)
