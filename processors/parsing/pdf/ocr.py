"""Reads pages whose words are pictures, with the models in the rapidocr wheel."""

import math
import os
import re
from functools import cache
from importlib.resources import files
from statistics import median
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.pdf.geometry import Page, Span
from schemas.errors import UnavailableError

# A court's filing stamp with a confidentiality legend and a Bates number stays below this.
_MAX_STAMP_CHARS = 600
_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff\ufffd]")
_OUTLINED_GLYPHS = 200
_LONG_SIDE_PIXELS = 2000
_MAX_DPI = 300
_CONFIDENT = 0.9


def needs_ocr(page: pypdfium2.PdfPage, drawn: Page) -> bool:
    text = "".join(span.text for span in drawn.spans)
    # A font with no mapping to Unicode shows words and yields noise.
    if len(_UNMAPPED.findall(text)) > max(0.3 * len(text), 10):
        return True
    if len(text) > _MAX_STAMP_CHARS:
        return False
    pictured, paths = 0.0, 0
    for shape in page.get_objects():
        if shape.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            pictured += _area(shape)
        paths += shape.type == pdfium.FPDF_PAGEOBJ_PATH
    width, height = page.get_size()
    outlined = paths > _OUTLINED_GLYPHS + 5 * len(text)
    return outlined or bool(pictured > (0.25 if text else 0.02) * width * height)


def _area(image: pypdfium2.PdfObject) -> float:
    area = 1.0
    while image is not None:
        matrix = image.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        image = image.container
    return area


def ocr_page(page: pypdfium2.PdfPage, drawn: Page) -> Page:
    """Returns the page as OCR reads it, or the exact text `drawn` if OCR adds nothing."""
    best, best_score = drawn, 0.0
    for rotation in (0, 270, 90, 180):
        scanned, score = _recognise(page, rotation)
        if score > best_score:
            best, best_score = scanned, score
        if score > _CONFIDENT or (rotation == 0 and not scanned.spans):
            break
    return best if _count_letters(best) > 1.1 * _count_letters(drawn) else drawn


def _count_letters(page: Page) -> int:
    return sum(letter.isalnum() for span in page.spans for letter in span.text)


def _recognise(page: pypdfium2.PdfPage, rotation: int) -> tuple[Page, float]:
    scale = min(_LONG_SIDE_PIXELS / max(page.get_size()), _MAX_DPI / 72)
    bitmap = page.render(scale=scale, rotation=rotation)
    result = _engine()(bitmap.to_numpy())
    height = bitmap.height / scale
    if not getattr(result, "txts", None):
        return Page(height, []), 0.0
    boxes = (result.boxes / scale).tolist()
    skew = median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b, _, _ in sorted(boxes, key=_width)[-15:])
    cosine, sine = math.cos(skew), math.sin(skew)
    # A box hugs the ink, so its height says more about the letters in it than about their size.
    size = 0.8 * median(math.dist(box[0], box[3]) for box in boxes)
    spans, score = [], 0.0
    for order, (box, text, confidence) in enumerate(zip(boxes, result.txts, result.scores, strict=True)):
        across = [x * cosine + y * sine for x, y in box]
        middle = sum(y * cosine - x * sine for x, y in box) / 4
        if text.strip():
            spans.append(Span(text.strip(), min(across), max(across), middle + size / 3, size, order=order))
        # The engine also reads lines that run down the page, but then their order means nothing.
        score += confidence * len(text) * (_width(box) > math.dist(box[0], box[3]) or len(text) < 3)
    return Page(height, spans), score / max(sum(map(len, result.txts)), 1)


def _width(box: list[list[float]]) -> float:
    return math.dist(box[0], box[1])


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    # Given no paths, rapidocr downloads a model that it misses.
    models = [str(path) for path in (files("rapidocr") / "models").iterdir() if path.name.endswith(".onnx")]
    paths = {
        f"{step}.model_path": path
        for step in ("Det", "Cls", "Rec")
        for path in models
        if f"_{step.lower()}" in path.rpartition("/")[2]
    }
    if len(paths) < 3:
        raise UnavailableError("The OCR models are missing from the rapidocr package. Reinstall Privity.")
    # The classifier that turns single lines over also turns upright ones, which are then lost.
    settings = {"Global.use_cls": False, "Global.text_score": 0.3, "Global.log_level": "error"}
    return RapidOCR(params=paths | settings)
