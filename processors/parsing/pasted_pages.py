"""Picks out the pictures in a document that may show a page of words, and reads them. OCR costs seconds each."""

from collections.abc import Callable
from functools import cached_property
from io import BytesIO

from processors.parsing.appearance.unseen import Unseen, count_words
from processors.parsing.blocks import Block, Paragraph
from processors.parsing.errors import ParseError
from schemas.model.text import ParsedText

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
    return [Paragraph(paragraph) for paragraph in part.text.split("\n\n")]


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
        from PIL import Image

        try:
            with Image.open(BytesIO(content), formats=(*_READ_AS_SAVED, "GIF", "BMP", "WEBP")) as picture:
                across, down = picture.size
                scale = width / across if width else height / down if height else _POINTS_PER_PIXEL
                if across < _LEAST_PIXELS or not self.is_page_like(across * scale, height or down * scale):
                    return ParsedText("")
                shown, kind = content, picture.format
                if crop != _WHOLE or kind not in _READ_AS_SAVED:
                    left, top, right, bottom = crop
                    box = (left * across, top * down, (1 - right) * across, (1 - bottom) * down)
                    picture.convert("RGBA").crop(box).save(file := BytesIO(), "PNG", compress_level=1)
                    shown, kind = file.getvalue(), "PNG"
        except (OSError, ValueError, Image.DecompressionBombError):
            # A word processor, too, shows the rest of a document whose picture is damaged.
            return ParsedText("")
        try:
            part = self._read_embedded(shown, f"picture.{kind}".lower())
        except ParseError:
            part = ParsedText("")
        return self._read.setdefault((content, crop), part)
