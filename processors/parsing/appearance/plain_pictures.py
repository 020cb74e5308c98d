"""Finds the pictures that are all of one colour, which people paste over words as they would draw a box."""

from io import BytesIO

from processors.parsing.appearance.fills import UNKNOWN, Fill
from processors.parsing.appearance.unseen import LEAST_CONTRAST
from processors.parsing.office_zip import Element, OfficeZip, linked_id, local_name

# A picture of one colour packs small, so photographs need not be decoded.
_MAX_BYTES, _MAX_PIXELS = 200_000, 4_000_000
_LEAST_ALPHA = 242


class PlainPictures:
    def __init__(self, archive: OfficeZip) -> None:
        self._archive = archive
        self._fills: dict[str, Fill] = {}

    def fill(self, shape: Element, parts: dict[str, str]) -> Fill:
        """Takes a shape that shows a picture, and the parts that its own part refers to."""
        image = next(shape.iter("{*}blip", "{*}imagedata"), None)
        # An effect may recolour the picture, or let words show through it.
        if image is None or any(
            local_name(each) != "extLst" and len(each) + len(each.attrib) for each in image
        ):
            return UNKNOWN
        if (name := parts.get(linked_id(image, "embed") or linked_id(image))) is None:
            return UNKNOWN
        if name not in self._fills:
            self._fills[name] = _fill(self._archive.read(name))
        return self._fills[name]


def _fill(content: bytes) -> Fill:
    from PIL import Image

    if len(content) > _MAX_BYTES:
        return UNKNOWN
    try:
        picture = Image.open(BytesIO(content), formats=("PNG", "JPEG", "GIF", "BMP"))
        is_small = picture.width * picture.height <= _MAX_PIXELS
        colours = picture.convert("RGBA").getcolors() if is_small else None
    except (OSError, ValueError, Image.DecompressionBombError):
        return UNKNOWN
    if not colours:
        return UNKNOWN
    red, green, blue, alpha = zip(*(colour for _, colour in colours), strict=True)
    if min(alpha) < _LEAST_ALPHA or any(
        max(each) - min(each) >= LEAST_CONTRAST for each in (red, green, blue)
    ):
        return UNKNOWN
    return Fill((red[0], green[0], blue[0]), True)
