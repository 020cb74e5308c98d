"""Draws a PDF's page as a viewer does, and maps its coordinates."""

import math
from collections.abc import Callable, Collection
from functools import cached_property

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.pages.geometry import LONG_SIDE_PIXELS, Affine, Picture, Rect
from processors.parsing.pdf.drawing import Patch, Writing

_MAX_DPI = 300


class Canvas:
    """`on_drawing` is told when the page is first drawn, which takes far longer than reading its text."""

    def __init__(self, page: pypdfium2.PdfPage, on_drawing: Callable[[], None]) -> None:
        self.page, self._on_drawing = page, on_drawing
        # The part of the PDF's own plane that is shown.
        self.bounds = Affine().rect(*page.get_bbox())
        self.scale = min(LONG_SIDE_PIXELS / max(page.get_size()), _MAX_DPI / 72)
        x, y = self.bounds.middle
        centred = Affine(e=-x, f=-y).then(Affine(a=1 / self.bounds.width, d=-1 / self.bounds.height))
        # From that plane to shares of the page as a viewer shows it.
        self.to_shares = centred.then(Affine.turn(math.radians(page.get_rotation()))).then(
            Affine(e=0.5, f=0.5)
        )
        self._angles: dict[int, tuple[Affine, Affine]] = {}

    @cached_property
    def picture(self) -> Picture:
        self._on_drawing()
        return self.draw()

    def draw(self, without: Collection[Patch | Writing] = (), annotations: bool = True) -> Picture:
        handles = [handle for each in without for handle in each.handles]
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, False)
        bitmap = self.page.render(
            scale=self.scale, draw_annots=annotations, force_bitmap_format=pdfium.FPDFBitmap_BGR
        )
        for handle in handles:
            pdfium.FPDFPageObj_SetIsActive(handle, True)
        return Picture(bitmap.to_numpy())

    def at_angle(self, degrees: int) -> tuple[Affine, Affine]:
        """Returns the way from the PDF's plane to one in which text at this angle is upright, and on to shares."""
        if degrees not in self._angles:
            turned = Affine.turn(-math.radians(degrees)).then(Affine(d=-1))
            corner: Rect = turned.rect(*self.bounds)
            upright = turned.then(Affine(e=-corner.left, f=-corner.top))
            self._angles[degrees] = upright, upright.inverse().then(self.to_shares)
        return self._angles[degrees]

    def plane_of(self, frame: Affine) -> Affine:
        """Returns the way from the PDF's plane to that of the words with this frame."""
        return self.to_shares.then(frame.inverse())
