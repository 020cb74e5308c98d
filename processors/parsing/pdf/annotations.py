"""Reads what was added over a page: a form's values, strokes through words, and marks for redaction."""

import ctypes
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from processors.parsing.appearance.symbols import TICKED, UNTICKED
from processors.parsing.pages.geometry import Affine, Rect
from processors.parsing.pdf.drawing import Patch

_UNSHOWN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
# These can be moved or opened, or paint nothing over the words.
_HARMLESS = {pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_POPUP, pdfium.FPDF_ANNOT_FILEATTACHMENT}
_HARMLESS |= {pdfium.FPDF_ANNOT_LINK, pdfium.FPDF_ANNOT_CARET, pdfium.FPDF_ANNOT_UNDERLINE}
# In points.
_THICKEST_STROKE = 3.2
_CHOICES = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)
_PASSWORD = 1 << 13


@dataclass
class Annotations:
    """Holds rectangles of the PDF's own plane."""

    values: list[tuple[Rect, str]] = field(default_factory=list)
    struck: list[Rect] = field(default_factory=list)
    # Lines drawn by hand, which strike words only if they run through them.
    strokes: list[Rect] = field(default_factory=list)
    redactions: list[Rect] = field(default_factory=list)
    patches: list[Patch] = field(default_factory=list)


def load_page(document: pypdfium2.PdfDocument, index: int) -> tuple[pypdfium2.PdfPage, Annotations]:
    """Returns a page without the annotations that were read. What was typed onto it joins its text."""
    page, found, is_typed_on = document[index], Annotations(), False
    form = document.formenv.raw if document.formenv else None
    for number in range(pdfium.FPDFPage_GetAnnotCount(page)):
        if not (note := pdfium.FPDFPage_GetAnnot(page, number)):
            continue
        kind, rect = pdfium.FPDFAnnot_GetSubtype(note), _rect(note)
        if kind == pdfium.FPDF_ANNOT_REDACT:
            # Until the mark is applied a viewer only frames the words, but whoever made it meant them to go.
            found.redactions += _quads(note) or [rect]
        elif pdfium.FPDFAnnot_GetFlags(note) & _UNSHOWN or kind in _HARMLESS:
            pass
        elif kind == pdfium.FPDF_ANNOT_STRIKEOUT:
            found.struck += _quads(note) or [rect]
        elif kind == pdfium.FPDF_ANNOT_WIDGET and (value := _value(form, note)) is not None:
            found.values += [(rect, value)] * bool(value.strip())
        elif not pdfium.FPDFAnnot_HasKey(note, b"AP") and _is_filled_polygon(kind, note):
            # PDFium would not draw it, as viewers do.
            found.redactions.append(rect)
        else:
            is_typed_on |= kind in (pdfium.FPDF_ANNOT_FREETEXT, pdfium.FPDF_ANNOT_WIDGET)
            found.strokes += _level_strokes(note)
            found.patches.append(Patch(rect, math.inf))
            pdfium.FPDFPage_CloseAnnot(note)
            continue
        pdfium.FPDFAnnot_SetFlags(note, pdfium.FPDF_ANNOT_FLAG_HIDDEN)
        pdfium.FPDFPage_CloseAnnot(note)
    if is_typed_on:
        # Flattening drops an annotation that has no appearance, and drawing gives it one.
        page.render(scale=16 / max(page.get_size()))
        if pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY) == pdfium.FLATTEN_SUCCESS:
            page.close()
            page, found.patches = document[index], []
    return page, found


def _value(form: Any, widget: Any) -> str | None:
    """Returns None for a widget that must be read from its appearance, such as a signature."""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, widget) if form else None
    value = _text(pdfium.FPDFAnnot_GetFormFieldValue, form, widget) if form else ""
    if kind in (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON):
        state = _text(pdfium.FPDFAnnot_GetStringValue, widget, b"AS")
        if not state and kind == pdfium.FPDF_FORMFIELD_CHECKBOX:
            state = _text(pdfium.FPDFAnnot_GetStringValue, widget, b"V")
        return UNTICKED if state in ("", "Off") else TICKED
    if kind in _CHOICES:
        return ", ".join(_chosen(form, widget)) or value
    if kind == pdfium.FPDF_FORMFIELD_TEXTFIELD:
        return "" if pdfium.FPDFAnnot_GetFormFieldFlags(form, widget) & _PASSWORD else value
    return None


def _chosen(form: Any, widget: Any) -> Iterator[str]:
    for index in range(pdfium.FPDFAnnot_GetOptionCount(form, widget)):
        if pdfium.FPDFAnnot_IsOptionSelected(form, widget, index):
            yield _text(pdfium.FPDFAnnot_GetOptionLabel, form, widget, index)


def _level_strokes(note: Any) -> list[Rect]:
    """Returns the thin, level lines of a drawn annotation. A ring around words or a marker's stroke is none."""
    numbers = [ctypes.c_float() for _ in range(3)]
    if pdfium.FPDFAnnot_GetBorder(note, *numbers) and numbers[2].value > _THICKEST_STROKE:
        return []
    if pdfium.FPDFAnnot_GetNumberValue(note, b"CA", numbers[0]) and numbers[0].value < 0.6:
        return []
    ends, paths = (pdfium.FS_POINTF(), pdfium.FS_POINTF()), list[Any]()
    if pdfium.FPDFAnnot_GetLine(note, *ends):
        paths.append(ends)
    for index in range(pdfium.FPDFAnnot_GetInkListCount(note)):
        count = pdfium.FPDFAnnot_GetInkListPath(note, index, None, 0)
        pdfium.FPDFAnnot_GetInkListPath(note, index, points := (pdfium.FS_POINTF * count)(), count)
        paths += [points] * bool(count)
    rects = (Rect.around([(point.x, point.y) for point in path]) for path in paths)
    return [each for each in rects if min(each.width, each.height) < 1.5 * _THICKEST_STROKE]


def _is_filled_polygon(kind: int, note: Any) -> bool:
    return kind == pdfium.FPDF_ANNOT_POLYGON and bool(pdfium.FPDFAnnot_HasKey(note, b"IC"))


def _text(get: Callable[..., int], *arguments: Any) -> str:
    size = get(*arguments, None, 0)
    get(*arguments, buffer := (ctypes.c_ushort * (size // 2))(), size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _rect(note: Any) -> Rect:
    pdfium.FPDFAnnot_GetRect(note, rect := pdfium.FS_RECTF())
    return Affine().rect(rect.left, rect.top, rect.right, rect.bottom)


def _quads(note: Any) -> list[Rect]:
    quad, rects = pdfium.FS_QUADPOINTSF(), list[Rect]()
    while pdfium.FPDFAnnot_GetAttachmentPoints(note, len(rects), quad):
        rects.append(Rect.around([(getattr(quad, f"x{n}"), getattr(quad, f"y{n}")) for n in range(1, 5)]))
    return rects
