"""Makes a PDF of nothing but pictures of another's pages, which can be given out when that holds covered words."""

from collections.abc import Callable
from io import BytesIO

import pypdfium2
from PIL import Image

from processors.parsing.pages.geometry import Rect
from processors.parsing.pdf.canvas import Canvas

# A long document is drawn more coarsely, so that its pictures stay within about a gigabyte.
_FINE_PAGES, _COARSE_SCALE = 1000, 1.4


def flatten(
    document: pypdfium2.PdfDocument, covered: dict[int, list[Rect]], on_page: Callable[[], None]
) -> bytes:
    """Takes the places of each page's covered words, and paints them out: a cover may let a trace through."""
    flat, file = pypdfium2.PdfDocument.new(), BytesIO()
    for index in range(len(document)):
        canvas = Canvas(page := document[index], on_page)
        if len(document) > _FINE_PAGES:
            canvas.scale = min(canvas.scale, _COARSE_SCALE)
        for area in covered.get(index + 1, ()):
            canvas.picture.within(area)[:] = 0
        Image.fromarray(canvas.picture.pixels[..., ::-1]).save(
            jpeg := BytesIO(), "JPEG", quality=50, optimize=True
        )
        image, copy = pypdfium2.PdfImage.new(flat), flat.new_page(*page.get_size())
        image.load_jpeg(jpeg, inline=True)
        image.set_matrix(pypdfium2.PdfMatrix().scale(*page.get_size()))
        copy.insert_obj(image)
        copy.gen_content()
        copy.close()
        page.close()
    flat.save(file)
    return file.getvalue()
