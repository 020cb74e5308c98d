"""Reads a picture of a page by OCR, as far as the slide shows it."""

from collections import Counter
from collections.abc import Sequence

from processors.parsing.appearance.boxes import Box
from processors.parsing.appearance.unseen import REDACTED, Unseen, count_words
from processors.parsing.pasted_pages import ReadEmbedded, crop_in, cropped, open_picture, read_picture
from processors.parsing.slides.covers import Layer
from processors.parsing.slides.shapes import Shape
from schemas.model.text import ParsedText

# A photograph or a large logo may have a word or two in it.
_FEWEST_WORDS = 5


def read_page(
    content: bytes, shape: Shape, before: Sequence[Layer], read: ReadEmbedded, unseen: Unseen, page: int
) -> ParsedText:
    """Returns no words for a picture that is not of a page. The shapes `before` it are painted onto it first."""
    from PIL import ImageDraw

    if not (source := open_picture(content)) or not (image := cropped(source, crop_in(shape.chain[0]))):
        return ParsedText("")
    image = image.rotate(-shape.turn, expand=True, fillcolor="white")
    whole = read_picture(image, read)
    if count_words(whole.text) < _FEWEST_WORDS:
        return ParsedText("", left_out=whole.left_out)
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
    seen = read_picture(image, read)
    lost = Counter(whole.text.split()) - Counter(seen.text.split())
    return seen if unseen.cover(" ".join(lost.elements()), page) else whole


def _in_pixels(bar: Box, picture: Box, width: int, height: int) -> Box:
    scale, bar = (width / picture.width, height / picture.height), bar.overlap(picture)
    return Box(*((at - picture[side % 2]) * scale[side % 2] for side, at in enumerate(bar)))
