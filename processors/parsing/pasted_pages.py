"""Picks out the pictures in a document that may show a page of words, and reads them. OCR costs seconds each."""

from collections.abc import Callable
from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING

from processors.parsing.appearance.fills import fraction
from processors.parsing.appearance.unseen import Unseen, count_words
from processors.parsing.blocks import Block, Paragraph
from processors.parsing.errors import ParseError
from processors.parsing.office_zip import Element
from schemas.model.text import ParsedText

if TYPE_CHECKING:
    from PIL.Image import Image

ReadEmbedded = Callable[[bytes, str], ParsedText]
# The shares that are cut off the left, the top, the right and the bottom.
Crop = tuple[float, float, float, float]

_WHOLE: Crop = (0, 0, 0, 0)
_POINTS_PER_PIXEL = 0.75
_LEAST_PIXELS = 400
# The less that is typed, the smaller a picture may be: its width and height in points, and the typed words.
_PAGE_LIKE = ((340, 430, None), (560, 400, None), (280, 170, 300), (360, 90, 30))
_READ_AS_SAVED = ("PNG", "JPEG", "TIFF")


def embedded_blocks(part: ParsedText, unseen: Unseen) -> list[Block]:
    unseen.add(part.left_out)
    return [Paragraph(paragraph) for paragraph in part.text.split("\n\n") if paragraph]


class PastedPages:
    def __init__(self, read_embedded: ReadEmbedded, typed_text: Callable[[], str]) -> None:
        self._read_embedded, self._typed_text = read_embedded, typed_text
        self._read: dict[tuple[bytes, Crop], ParsedText] = {}

    @cached_property
    def _typed_words(self) -> int:
        return count_words(self._typed_text())

    def is_page_like(self, width: float, height: float) -> bool:
        return any(
            width >= wide and height >= high and (words is None or self._typed_words <= words)
            for wide, high, words in _PAGE_LIKE
        )

    def read(
        self, content: bytes, width: float | None, height: float | None, crop: Crop = _WHOLE
    ) -> ParsedText:
        """Returns the words of a picture that is shown at this size in points. Most pictures have none."""
        if (content, crop) in self._read:
            return self._read[content, crop]
        if (picture := open_picture(content)) is None:
            return ParsedText("")
        across, down = picture.size
        scale = width / across if width else height / down if height else _POINTS_PER_PIXEL
        if across < _LEAST_PIXELS or not self.is_page_like(across * scale, height or down * scale):
            return ParsedText("")
        if crop == _WHOLE and picture.format in _READ_AS_SAVED:
            part = _read_file(content, f"picture.{picture.format}".lower(), self._read_embedded)
        else:
            shown = cropped(picture, crop)
            part = read_picture(shown, self._read_embedded) if shown else ParsedText("")
        return self._read.setdefault((content, crop), part)


def open_picture(content: bytes) -> "Image | None":
    """Reads only the picture's header. A viewer, too, shows the rest of a document whose picture is damaged."""
    from PIL import Image

    try:
        return Image.open(BytesIO(content), formats=(*_READ_AS_SAVED, "GIF", "BMP", "WEBP"))
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def crop_in(drawing: Element) -> Crop:
    cut = drawing.find(".//{*}blipFill/{*}srcRect")
    left, top, right, bottom = (0 if cut is None else max(fraction(cut.get(side)), 0) for side in "ltrb")
    return left, top, right, bottom


def cropped(picture: "Image", crop: Crop) -> "Image | None":
    """Returns the part that is shown, on white, or None if the picture is damaged or nothing is left of it."""
    from PIL import Image

    (left, top, right, bottom), (across, down) = crop, picture.size
    try:
        part = picture.crop((left * across, top * down, (1 - right) * across, (1 - bottom) * down)).convert(
            "RGBA"
        )
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    shown = Image.new("RGB", part.size, "white")
    shown.paste(part, mask=part)
    return shown if min(shown.size) else None


def read_picture(picture: "Image", read: ReadEmbedded) -> ParsedText:
    picture.save(file := BytesIO(), "PNG", compress_level=1)
    return _read_file(file.getvalue(), "picture.png", read)


def _read_file(content: bytes, name: str, read: ReadEmbedded) -> ParsedText:
    try:
        return read(content, name)
    except ParseError:
        return ParsedText("")
