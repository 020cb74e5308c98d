"""Writes PDFs operator by operator. Type is 10-point Courier, so that each character is 6 points wide."""

from io import BytesIO

import pypdfium2
from PIL import Image

FONTS = {"C": "Courier", "Z": "ZapfDingbats", "W": "Wingdings/Encoding/WinAnsiEncoding", "S": "Symbol"}


def words(text, column=0, line=0, font="C", size=10):
    escaped = text.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)")
    return f"BT /{font} {size} Tf {72 + 6 * column} {700 - 14 * line} Td ({escaped}) Tj ET "


def corners(start, end, line=0):
    """The left, bottom, right and top around some columns of a line."""
    return 72 + 6 * start, 697 - 14 * line, 72 + 6 * end, 709 - 14 * line


def area(start, end, line=0):
    left, bottom, right, top = corners(start, end, line)
    return f"{left} {bottom} {right - left} {top - bottom} re"


def stroke(start, end, line=0, rise=3):
    y = 700 - 14 * line + rise
    return f"{72 + 6 * start} {y} m {72 + 6 * end} {y} l S "


def annotation(kind, start, end, more="", line=0):
    left, bottom, right, top = corners(start, end, line)
    quad = f"{left} {top} {right} {top} {left} {bottom} {right} {bottom}"
    return f"<</Type/Annot/Subtype/{kind}/F 4/Rect[{left} {bottom} {right} {top}]/QuadPoints[{quad}]{more}>>"


def stream(content, about=""):
    return f"<<{about}/Length {len(content)}>>\nstream\n{content}\nendstream"


def written(content, annotations=(), page="", catalog="", resources="", objects=()):
    """The further objects are numbered from 5, and the annotations after them."""
    fonts = "".join(f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>" for key, name in FONTS.items())
    notes = " ".join(f"{5 + len(objects) + index} 0 R" for index in range(len(annotations)))
    form = f"/AcroForm<</Fields[{notes}]>>" * any("/Widget" in each for each in annotations)
    bodies = [
        f"<</Type/Catalog/Pages 2 0 R{form}{catalog}>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R/Annots[{notes}]"
        f"/Resources<</Font<<{fonts}>>{resources}>>{page}>>",
        stream(content),
        *objects,
        *annotations,
    ]
    file, offsets = "%PDF-1.7\n", []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(file))
        file += f"{number} 0 obj\n{body}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    size = len(bodies) + 1
    file += f"xref\n0 {size}\n0000000000 65535 f \n{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(file)}\n"
    return f"{file}%%EOF\n".encode("latin-1")


def photographed(content, scale=2.5):
    return pypdfium2.PdfDocument(content)[0].render(scale=scale).to_pil().convert("L")


def saved(picture, kind, **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def over_a_scan(scan, content, under=""):
    """A page that draws a picture of `scan` between two contents."""
    picture: Image.Image = photographed(scan, 2)
    about = f"/Subtype/Image/Width {picture.width}/Height {picture.height}/ColorSpace/DeviceGray/BitsPerComponent 8"
    image = stream(saved(picture, "JPEG").decode("latin-1"), f"{about}/Filter/DCTDecode")
    drawn = f"{under} q 612 0 0 792 0 0 cm /I Do Q {content}"
    return written(drawn, resources="/XObject<</I 5 0 R>>", objects=[image])
