"""Finds the paragraphs that other shapes hide, and the colour that lies behind each of the rest.

A file does not say where its lines break, so a paragraph's place is estimated for narrow letters and for wide ones.
Where a bar may lie over any of a paragraph, the whole paragraph counts as covered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil

from processors.parsing.appearance.bars import NARROW, WIDE, Bar, bar_of, spans_a_letter, text_width
from processors.parsing.appearance.boxes import EMU_PER_POINT, Box
from processors.parsing.appearance.fills import CLEAR, fraction
from processors.parsing.appearance.fonts import INVISIBLE, FontRun
from processors.parsing.appearance.unseen import Colour
from processors.parsing.office_zip import Element
from processors.parsing.slides.lines import Line
from processors.parsing.slides.shapes import Shape

_NEARLY_ALL = 0.9
_INSETS = (("lIns", 91_440), ("tIns", 45_720), ("rIns", 91_440), ("bIns", 45_720))


@dataclass(frozen=True, slots=True)
class Layer:
    """Describes a filled shape as it bears on the words before and behind it."""

    outline: Box
    solid: Box | None
    colour: Colour | None
    bar: Bar | None


def layer_of(shape: Shape) -> Layer | None:
    if shape.fill is CLEAR or shape.is_hidden:
        return None
    colour, solid = shape.fill.colour, shape.solid
    words = "".join(each.text or "" for own in shape.chain[:1] for each in own.iter("{*}t"))
    return Layer(shape.outline, solid, colour, bar_of(shape.fill, words) if solid else None)


def seen_runs(
    lines: Sequence[Line],
    shape: Shape,
    frames: Sequence[Element],
    behind: Sequence[Layer],
    before: Sequence[Layer],
) -> Iterator[list[FontRun]]:
    """Yields each line's runs with their ground, or made invisible. The layers come nearest first."""
    is_buried = any(layer.solid and shape.outline.share_under(layer.solid) > _NEARLY_ALL for layer in before)
    places = zip(_places(lines, shape, frames, NARROW), _places(lines, shape, frames, WIDE), strict=True)
    for line, (narrow, wide) in zip(lines, places, strict=True):
        reach = narrow.hull(wide)
        over = (layer for layer in before if layer.outline.meets(reach))
        if is_buried or any(_hides(layer, narrow, wide, line.size) for layer in over):
            yield [(text, INVISIBLE) for text, _ in line.runs]
            continue
        ground = shape.fill.colour if shape.fill is not CLEAR else _ground(behind, narrow, reach, line)
        yield [(text, replace(look, ground=look.ground or ground)) for text, look in line.runs]


def _hides(layer: Layer, narrow: Box, wide: Box, size: float) -> bool:
    if not layer.solid:
        return False
    if layer.bar is Bar.BLACK:
        return spans_a_letter(layer.solid, narrow.hull(wide), size)
    if layer.bar and spans_a_letter(layer.solid, narrow, size) and spans_a_letter(layer.solid, wide, size):
        return True
    return narrow.share_under(layer.solid) > _NEARLY_ALL


def _ground(behind: Sequence[Layer], narrow: Box, reach: Box, line: Line) -> Colour | None:
    """Returns the one colour behind a line, or None if it may stand on several."""
    colours: set[Colour | None] = set()
    for layer in behind:
        if not layer.outline.meets(reach) or not spans_a_letter(layer.outline, reach, line.size):
            continue
        colours.add(layer.colour)
        if layer.solid and narrow.share_under(layer.solid) > _NEARLY_ALL:
            break
        # A bar behind a part of the line hides dark words as well as one before it does.
        if layer.bar is Bar.BLACK and layer.outline.height < line.size * 2.5 and len(colours) == 1:
            break
    return colours.pop() if len(colours) == 1 else None


def _places(lines: Sequence[Line], shape: Shape, frames: Sequence[Element], letter: float) -> list[Box]:
    def setting(name: str) -> str:
        return next((value for frame in frames if (value := frame.get(name))), "")

    if (
        shape.turn % 360
        or setting("vert") not in ("", "horz")
        or setting("numCol") not in ("", "1")
        or not frames
    ):
        return [shape.outline] * len(lines)
    left, top, right, bottom = (int(setting(name) or usual) / EMU_PER_POINT for name, usual in _INSETS)
    room = Box(shape.box.left + left, shape.box.top + top, shape.box.right - right, shape.box.bottom - bottom)
    fitted = [each for frame in frames[:1] for each in frame.iterfind("{*}normAutofit")]
    scale = fraction(fitted[0].get("fontScale"), 1) if fitted else 1
    boxes, at = list[Box](), 0.0
    for line in lines:
        lengths = [text_width(part, letter) * line.size * scale for part in line.text.split("\n")]
        most = max(lengths) if setting("wrap") == "none" else room.width - line.indent
        width = min(max(lengths), most)
        rows = sum(ceil(length / max(most, 1)) or 1 for length in lengths)
        share = {"ctr": 0.5, "r": 1}.get(line.alignment, 0)
        # LibreOffice centres unwrapped words in their box, and PowerPoint does not.
        if letter == WIDE and setting("wrap") == "none" and width < room.width:
            share = 0.5
        start = room.left + line.indent + (room.width - line.indent - width) * share
        at += line.space_around * scale * bool(boxes)
        boxes.append(Box(start, at, start + width, at := at + rows * line.spacing * scale))
    # Words that fit the box in narrow letters are taken to fit it, since authors see to that.
    squeeze = min(room.height / at, 1) if letter == WIDE and at and _fits(lines, shape, frames, room) else 1
    down = room.top + (room.height - at * squeeze) * {"ctr": 0.5, "b": 1}.get(setting("anchor"), 0)
    return [box._replace(top=down + box.top * squeeze, bottom=down + box.bottom * squeeze) for box in boxes]


def _fits(lines: Sequence[Line], shape: Shape, frames: Sequence[Element], room: Box) -> bool:
    narrow = _places(lines, shape, frames, NARROW)
    return narrow[-1].bottom - narrow[0].top <= room.height
