"""Opens the frames that hold a table or a SmartArt diagram."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from more_itertools import map_reduce

from processors.parsing.appearance.boxes import EMU_PER_POINT, Box
from processors.parsing.appearance.fills import CLEAR, UNKNOWN, Palette, first_fill
from processors.parsing.office_zip import Element, is_on
from processors.parsing.slides.lines import TextStyles
from processors.parsing.slides.shapes import Shape


def table_cells(
    table: Element, frame: Shape, styles: dict[str, Element], palette: Palette
) -> Iterator[list[tuple[Shape, TextStyles]]]:
    """Yields each row's cells as shapes, with what their words inherit from the table's style."""
    rows, options = table.findall("{*}tr"), table.find("{*}tblPr")
    xs = _edges(frame.box.left, table.findall("{*}tblGrid/{*}gridCol"), "w")
    ys = _edges(frame.box.top, rows, "h")
    style_name = table.findtext("{*}tblPr/{*}tableStyleId")
    ink = palette.named("tx1")
    if (style := styles.get(style_name or "")) is not None:
        for colour in style.iterfind("{*}wholeTbl/{*}tcTxStyle/{*}schemeClr"):
            ink = palette.named(colour.get("val", ""))
    for y, row in enumerate(rows):
        cells, shapes = row.findall("{*}tc"), []
        for x, cell in enumerate(cells):
            right, bottom = x + int(cell.get("gridSpan", "1")), y + int(cell.get("rowSpan", "1"))
            box = Box(_at(xs, x), ys[y], _at(xs, right), _at(ys, bottom))
            own = first_fill(cell.iterfind("{*}tcPr"))
            fill = palette.fill(own) if own is not None else UNKNOWN if style_name else CLEAR
            edges = {
                "firstRow": y == 0,
                "lastRow": row is rows[-1],
                "firstCol": x == 0,
                "lastCol": cell is cells[-1],
            }
            # A style gives these cells an ink of its own, which is often white.
            is_edge = style_name and any(is_on(options, name) for name, is_at in edges.items() if is_at)
            shapes.append(
                (replace(frame, chain=(cell,), box=box, fill=fill), TextStyles((), None if is_edge else ink))
            )
        yield shapes


def _edges(start: float, lines: list[Element], size: str) -> list[float]:
    return list(accumulate((int(line.get(size, "0")) / EMU_PER_POINT for line in lines), initial=start))


def _at(edges: list[float], index: int) -> float:
    return edges[min(max(index, 0), len(edges) - 1)]


def diagram_paragraphs(data: Element) -> Iterator[Element]:
    """Yields the paragraphs in the order of the diagram's outline, which is not the order of the file."""
    points = {point.get("modelId"): point for point in data.iterfind("{*}ptLst/{*}pt")}
    links = [link for link in data.iterfind("{*}cxnLst/{*}cxn") if link.get("type", "parOf") == "parOf"]
    links.sort(key=lambda link: -int(link.get("srcOrd", "0")))
    children = map_reduce(links, lambda link: link.get("srcId"))
    waiting = [name for name, point in points.items() if point.get("type") == "doc"]
    while waiting:
        if (point := points.pop(name := waiting.pop(), None)) is not None:
            yield from point.iterfind("{*}t/{*}p")
            waiting += (
                link.get(end)
                for link in children.get(name, ())
                for end in ("sibTransId", "destId", "parTransId")
            )
