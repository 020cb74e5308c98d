"""Reads a TIFF, JPEG or PNG file as pages of a scan."""

from collections.abc import Callable, Iterator
from io import BytesIO

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from processors.parsing.builder import TextBuilder
from processors.parsing.errors import TOO_MANY_PAGES, TOO_MANY_PIXELS, ParseError
from processors.parsing.formats import MAX_PAGES, MAX_PIXELS
from processors.parsing.layout.writing import write_pages
from processors.parsing.pages.geometry import LONG_SIDE_PIXELS, Picture
from processors.parsing.pages.ocr import read_scan
from processors.parsing.pages.spans import Page
from schemas.model.text import ParsedText

# A picture's stated resolution is seldom true, so each is taken to be a sheet of paper, this long in points.
_LONG_SIDE = 800
_SUBFILE_TYPE, _THUMBNAIL = 254, 1


def read_pictures(content: bytes, on_scanned_page: Callable[[], None]) -> ParsedText:
    builder, pages = TextBuilder(), list[Page]()
    for picture in _pages(content):
        on_scanned_page()
        printed = read_scan(picture, max(max(picture.pixels.shape) / _LONG_SIDE, 1.3))
        pages.append(printed.to_page(builder.unseen, len(pages) + 1) if printed else Page(_LONG_SIDE, []))
    return write_pages(pages, builder)


def _pages(content: bytes) -> Iterator[Picture]:
    # Pillow's own limit is checked for the first page alone, and raises an error that reads as damage.
    Image.MAX_IMAGE_PIXELS = None
    with Image.open(BytesIO(content), formats=("TIFF", "JPEG", "PNG")) as file:
        # The further frames of other formats are an animation, or a camera's previews.
        is_paged = file.format == "TIFF"
        if is_paged and getattr(file, "n_frames", 1) > MAX_PAGES:
            raise ParseError(TOO_MANY_PAGES)
        for frame in ImageSequence.Iterator(file) if is_paged else [file]:
            if frame.width * frame.height > MAX_PIXELS:
                raise ParseError(TOO_MANY_PIXELS)
            if not (is_paged and frame.tell() and frame.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL):
                yield _as_shown(frame)


def _as_shown(frame: Image.Image) -> Picture:
    across, down = map(float, frame.info.get("dpi", (1, 1)))
    # A fax has half as many dots down the page as across it.
    stretch = across / down if down and 0.3 < across / down < 3 else 1
    if frame.mode.startswith("I;16"):
        frame = Image.fromarray((np.asarray(frame) >> 8).astype(np.uint8))
    shown = ImageOps.exif_transpose(frame)
    if shown.has_transparency_data:
        shown = Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown.convert("RGBA"))
    shrink = min(LONG_SIDE_PIXELS / max(shown.width, shown.height * stretch), 1)
    size = max(round(shown.width * shrink), 1), max(round(shown.height * stretch * shrink), 1)
    shown = shown.convert("L" if shown.mode in ("1", "L") else "RGB").resize(size, Image.Resampling.LANCZOS)
    return Picture(np.array(shown.convert("RGB"))[..., ::-1].copy())
