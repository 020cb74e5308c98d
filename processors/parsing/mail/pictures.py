"""Tells a scan or a screenshot that was pasted into a message from a logo. OCR costs seconds a picture."""

import re

from processors.parsing.pasted_pages import open_picture

_IMAGE = re.compile(r"(?i)<img\s[^<>]{0,2000}+>")
_CONTENT_ID = re.compile(r"""(?i)cid:([^\s"'>]++)""")
_WIDTH = re.compile(r"""(?i)(?<![\w-])width\s?[=:]\s?["']?(\d{1,5}+)(?:px)?+(?![\d.%a-z])""")
# In pixels. A signature's banner is about 600 by 200 at most, and a logo is shown smaller however it is saved.
_SHORTER_SIDE, _LONGER_SIDE, _SHOWN_WIDTH, _FLATTEST = 280, 600, 350, 4


def shown_pictures(html: str) -> dict[str, int | None]:
    """Returns the content id of each picture in the body, with the width at which it is shown if that is given."""
    tags = ((_CONTENT_ID.search(tag), _WIDTH.search(tag)) for tag in _IMAGE.findall(html))
    return {name[1]: int(width[1]) if width else None for name, width in tags if name}


def is_a_page(content: bytes, shown_width: int | None) -> bool:
    if (picture := open_picture(content)) is None:
        return False
    width, height = picture.size
    is_large = min(width, height) >= _SHORTER_SIDE and max(width, height) >= _LONGER_SIDE
    # An icon is square, and no page or screen is.
    is_shaped = width != height and width <= _FLATTEST * height
    return is_large and is_shaped and (shown_width or width) >= _SHOWN_WIDTH
