"""Marks the characters that a person cannot see.

Where paint lies over words, or they have the colour of what is under them, the page is drawn again without them. A
character that made no difference to the picture was not to be seen, whatever clips, masks and blends were at work.
"""

from typing import cast

import numpy as np
from more_itertools import map_reduce, split_when

from processors.parsing.appearance.unseen import DARK, LEAST_CONTRAST, WHITE, Colour, is_anchor, is_unreadable
from processors.parsing.pages.geometry import Picture, Pixels, Rect, overlaps
from processors.parsing.pages.words import Look, Word, is_another_line
from processors.parsing.pdf.canvas import Canvas
from processors.parsing.pdf.drawing import Drawing
from processors.parsing.pdf.suspects import Suspect, find_suspects
from processors.parsing.pdf.text_layer import TextLayer

# A visible letter changes a fifth of its pixels or more. One at the edge of a box may show a sliver.
_NO_TRACE, _SLIVER = 0.04, 0.14
# In characters.
_SHORTEST_ERASURE, _OVERRUN = 5, 16


class Covers:
    """`redactions` are the areas that are marked for redaction, in the PDF's plane."""

    def __init__(self, canvas: Canvas, layer: TextLayer, drawing: Drawing, redactions: list[Rect]) -> None:
        self._canvas, self._layer, self._drawing, self._redactions = canvas, layer, drawing, redactions
        self._faint = list[Word]()

    def mark(self, groups: list[list[Word]]) -> None:
        """Takes the words of the text layer at each angle, the upright ones first."""
        suspects: list[Suspect] = []
        for words in filter(None, groups):
            page = self._canvas.plane_of(words[0].frame).rect(*self._canvas.bounds)
            for word in words:
                if (
                    word.right < 0
                    or word.left > page.right
                    or not 0 < word.baseline < page.bottom + word.size
                ):
                    word.mark(Look.HIDDEN)
            self.mark_redacted(words)
            suspects += find_suspects(words, self._canvas, self._layer, self._drawing)
        # A white label may lie on the box that hides black words, so each ink is taken away by itself.
        kinds = map_reduce(suspects, lambda e: None if e.is_pictured else min(e.writing.ink or WHITE) > 127)
        for kind, some in kinds.items():
            (self._mark_pictured if kind is None else self._mark_written)(some)
        self._judge_faint(groups[0])

    def mark_redacted(self, words: list[Word]) -> None:
        """Takes words at one angle. One that is not of the text layer goes whole."""
        areas = [self._canvas.plane_of(word.frame).rect(*e) for word in words[:1] for e in self._redactions]
        for index, near in overlaps([word.middle_band for word in words] if areas else [], areas).items():
            cells = enumerate(self._layer.glyphs(word := words[index]))
            inside = [at for at, cell in cells if any(areas[each].holds(*cell.rect.middle) for each in near)]
            word.mark(Look.COVERED, inside if word.glyphs else None)

    def mark_values(self, values: list[Word]) -> None:
        """Takes a form's values, which the picture lacks."""
        self.mark_redacted(values)
        painted = [self._canvas.to_shares.rect(*each.rect) for each in self._drawing.patches if values]
        bands = [word.frame.rect(*word.middle_band) for word in values]
        for index in overlaps(bands, painted):
            pixels = self._canvas.picture.within(bands[index])
            if pixels.size and (pixels.max(axis=2) < DARK).mean() > 0.6:
                values[index].mark(Look.COVERED)

    def _mark_written(self, suspects: list[Suspect]) -> None:
        writings = {each.writing.order: each.writing for each in suspects}
        if any(each.is_under_paint for each in suspects):
            # PDFium's text has only the first of two equal objects, and the second may be drawn over the paint.
            read = set(map(self._layer.drawn_by, range(self._layer.count)))
            writings |= {e.order: e for address, e in self._drawing.writings.items() if address not in read}
        picture, without = self._canvas.picture, self._canvas.draw(writings.values())
        for some in map_reduce(suspects, lambda each: each.word).values():
            traces = {e.position: _trace(picture.within(e.core), without.within(e.core)) for e in some}
            unseen = {position for position, trace in traces.items() if trace < _NO_TRACE}
            if _is_by_chance(some[0].word, unseen, picture, self._layer):
                continue
            for each in some:
                at = each.position
                if at in unseen or (traces[at] < _SLIVER and unseen & {at - 1, at + 1}):
                    self._mark_unseen(each, picture)

    def _mark_pictured(self, suspects: list[Suspect]) -> None:
        """The text layer of a scan stands only roughly where its words do, so white between letters says nothing."""
        picture, words = self._canvas.picture, map_reduce(suspects, lambda each: each.word)
        under_paint = any(each.is_under_paint for each in suspects)
        without = under_paint and self._canvas.draw([*self._drawing.pictures, *(e.writing for e in suspects)])
        blank = set()
        for word, some in words.items():
            cores = [picture.within(each.core) for each in some]
            gone = [
                bool(core.size and core.max() < DARK)
                or bool(without and each.is_under_paint and not _trace(core, without.within(each.core)))
                for each, core in zip(some, cores, strict=True)
            ]
            around = picture.within(word.frame.rect(*word.middle_band.grown(0.1 * word.size, 0)))
            if around.size and around.min() > DARK and np.ptp(around) < LEAST_CONTRAST:
                blank.add(word)
            # A dark cell or two may be bold stems, and a few light ones among many dark a label on the box.
            elif sum(gone) > len(gone) / 2 and (len(gone) > 1 or (around.size and around.max() < DARK)):
                word.mark(Look.COVERED, (each.position for each in some))
            elif sum(gone) > 2:
                word.mark(
                    Look.COVERED, (e.position for e, is_gone in zip(some, gone, strict=True) if is_gone)
                )
        for line in split_when(words, is_another_line):
            # A layer often runs on past the end of its line, so there a few letters on bare paper are not whited out.
            for run in split_when(line, lambda a, b: (a in blank) != (b in blank)):
                least = _OVERRUN if run[-1] is line[-1] and len(run) < len(line) else _SHORTEST_ERASURE
                is_erased = sum(len(word.text) for word in run) >= least
                for word in (each for each in run if each in blank):
                    if words[word][0].is_under_paint or is_erased:
                        look = Look.COVERED if words[word][0].is_under_paint else Look.HIDDEN
                        word.mark(look, (each.position for each in words[word]))
                        self._faint.append(word)

    def _mark_unseen(self, suspect: Suspect, picture: Picture) -> None:
        word, pixels = suspect.word, picture.within(suspect.core)
        ground = cast("Colour", tuple(pixels.mean(axis=(0, 1))[::-1])) if pixels.size else WHITE
        if (
            suspect.writing.is_clipped
            and not suspect.is_under_paint
            and not _is_like(suspect.writing.ink, ground)
        ):
            word.mark(Look.HIDDEN, [suspect.position])
        elif suspect.is_under_paint or not is_unreadable(ground, WHITE):
            # Without paint or a like colour to hide it, it is only a glyph that this machine has no font for.
            if suspect.is_under_paint or _is_like(suspect.writing.ink, ground):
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
            body = Rect.hull(seen)
            for word in dict.fromkeys(self._faint):
                is_among = word.frame is upright[0].frame and body.top < word.rect.middle[1] < body.bottom
                if is_among and not is_anchor(word.text) and any(map(str.isalnum, word.text)):
                    word.mark(Look.COVERED, [at for at, e in enumerate(word.looks or ()) if e is Look.HIDDEN])


def _is_like(ink: Colour | None, ground: Colour) -> bool:
    return is_unreadable(ink or ground, ground)


def _is_by_chance(word: Word, unseen: set[int], picture: Picture, layer: TextLayer) -> bool:
    """Says whether a stamp or a signature runs through a letter or two, with no black or white box around them."""
    if not 0 < len(unseen) < min(3, len(word.text)) or any(word.text[at].isdecimal() for at in unseen):
        return False
    cells = (cell for at, cell in enumerate(layer.glyphs(word)) if at in unseen)
    inside = (
        picture.within(word.frame.rect(*cell.middle_band.grown(-0.04 * cell.size, 0))) for cell in cells
    )
    return any(each.size and each.max() > DARK and each.min() < 255 - LEAST_CONTRAST for each in inside)


def _trace(drawn: Pixels, without: Pixels) -> float:
    """Returns the share of the pixels that differ to the eye."""
    if not drawn.size:
        return 1
    lighter, darker = np.maximum(drawn, without), np.minimum(drawn, without)
    return float(((lighter - darker > LEAST_CONTRAST // 2) & (lighter > DARK)).any(axis=2).mean())
