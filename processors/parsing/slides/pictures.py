"""Reads a picture of a page by OCR, as far as the slide shows it."""

from collections import Counter
from collections.abc import Callable, Sequence
from io import BytesIO

from processors.parsing.appearance.unseen import REDACTED, Unseen, count_words
from processors.parsing.errors import ParseError
from processors.parsing.slides.boxes import Box
from processors.parsing.slides.covers import Layer
from processors.parsing.slides.palette import fraction
from processors.parsing.slides.shapes import Shape
from schemas.model.text import ParsedText

ReadEmbedded = Callable[[bytes, str], ParsedText]

# A photograph or a large logo may have a word or two in it.
_FEWEST_WORDS = 5


def read_picture(
    content: bytes, shape: Shape, before: Sequence[Layer], read: ReadEmbedded, unseen: Unseen, page: int
) -> ParsedText | None:
    """Returns None for a picture that is not of a page. The shapes `before` it are painted onto it first."""
    from PIL import Image, ImageDraw

    def words_of(image: Image.Image) -> ParsedText:
        image.save(file := BytesIO(), "PNG", compress_level=1)
        try:
            return read(file.getvalue(), "slide.png")
        except ParseError:
            return ParsedText("")

    try:
        with Image.open(BytesIO(content), formats=("PNG", "JPEG", "TIFF", "GIF", "BMP")) as source:
            shown = source.crop(_shown_part(shape, *source.size)).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    image = Image.new("RGB", shown.size, "white")
    image.paste(shown, mask=shown)
    image = image.rotate(-shape.turn, expand=True, fillcolor="white")
    whole = words_of(image)
    if count_words(whole.text) < _FEWEST_WORDS:
        return None
    if not (
        bars := [layer.solid for layer in before if layer.solid and layer.solid.share_under(shape.outline)]
    ):
        return whole
    pen = ImageDraw.Draw(image)
    for bar in (_in_pixels(each, shape.outline, *image.size) for each in bars):
        pen.rectangle(bar, "white")
        size = max(min(bar.height * 0.7, bar.width / 5, image.height / 20), 1)
        pen.text(
            (bar.left + size / 3, bar.top + bar.height / 2), REDACTED, "black", anchor="lm", font_size=size
        )
    seen = words_of(image)
    lost = Counter(whole.text.split()) - Counter(seen.text.split())
    return seen if unseen.cover(" ".join(lost.elements()), page) else whole


def _shown_part(shape: Shape, width: int, height: int) -> tuple[float, float, float, float]:
    crop = shape.chain[0].find(".//{*}blipFill/{*}srcRect")
    left, top, right, bottom = (0 if crop is None else max(fraction(crop.get(side)), 0) for side in "ltrb")
    return left * width, top * height, (1 - right) * width, (1 - bottom) * height


def _in_pixels(bar: Box, picture: Box, width: int, height: int) -> Box:
    scale, bar = (width / picture.width, height / picture.height), bar.overlap(picture)
    return Box(*((at - picture[side % 2]) * scale[side % 2] for side, at in enumerate(bar)))
