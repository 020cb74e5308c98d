"""Tells by its look alone whether a shape may be a bar."""

from processors.parsing.appearance.bars import Bar, bar_of
from processors.parsing.appearance.boxes import Box
from processors.parsing.word.drawn.drawings import Drawing
from processors.parsing.word.drawn.paper import ON_PAGE, Paper
from processors.parsing.word.drawn.shapes import Shape
from processors.parsing.word.styles import text_in

# A thinner shape is a rule, and a narrower one a mark in the margin or a tick box.
LEAST_HEIGHT, _LEAST_WIDTH, THICKEST_RULE = 7, 18, 10


def kind_of(shape: Shape, drawing: Drawing, is_in_body: bool) -> Bar | None:
    if shape.box.height < LEAST_HEIGHT or shape.box.width < _LEAST_WIDTH:
        return None
    kind = bar_of(shape.fill, "" if shape.text_box is None else text_in(shape.text_box))
    is_on_page = drawing.down.origin in ON_PAGE
    if kind is Bar.WHITE:
        # White boxes are mostly the fields of a form, or the ground of a drawing.
        is_alone = shape.box == (0, 0, drawing.width, drawing.height)
        if not is_alone or shape.has_outline or drawing.depth <= 0 or is_on_page:
            return None
    if kind is None or (is_in_body and kind is not Bar.OTHER):
        return kind
    # Nothing says where on its page a header or a note lies, and letterheads are full of dark shapes.
    is_over_words = drawing.depth > 0 and not drawing.wraps
    return Bar.OTHER if is_over_words and (is_in_body or not is_on_page) else None


def is_decoration(box: Box, paper: Paper) -> bool:
    """Tells a rule, a side bar, a band across the paper and a shape in the margin from a bar."""
    text, edges, shared = paper.text, paper.edges, box.overlap(paper.text)
    reaches_edge = box.left < edges.left + _LEAST_WIDTH and box.left < -2 * _LEAST_WIDTH
    return (
        shared.width < _LEAST_WIDTH
        or shared.height < box.height / 2
        or reaches_edge
        or (box.height < THICKEST_RULE and box.width > 0.9 * text.width)
        or (box.height > text.height / 2 and box.width < text.width / 2)
    )
