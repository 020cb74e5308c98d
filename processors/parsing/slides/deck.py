"""Holds what a presentation's slides share: its size, its layouts and masters, and their styles."""

from dataclasses import dataclass, replace
from functools import cache

from processors.parsing.appearance.boxes import EMU_PER_POINT, Box
from processors.parsing.appearance.fills import UNKNOWN, Fill, Palette, first_fill
from processors.parsing.appearance.plain_pictures import PlainPictures
from processors.parsing.office_zip import Element, OfficeZip, is_on, linked_id, local_name
from processors.parsing.slides.lines import TextStyles
from processors.parsing.slides.shapes import Shape, read_shapes

_USUAL_SIZE = {"cx": "9144000", "cy": "6858000"}


class Deck:
    def __init__(self, content: bytes) -> None:
        self.archive = OfficeZip(content)
        self.plain_pictures = PlainPictures(self.archive)
        main = self.archive.relationships("")["officeDocument"]
        root, parts = self.archive.xml(main), self.archive.relationships(main)
        self.slides = list(dict.fromkeys(parts[linked_id(each)] for each in root.iterfind("{*}sldIdLst/*")))
        size = next((dict(each.items()) for each in root.iterfind("{*}sldSz")), _USUAL_SIZE)
        self.box = Box(0, 0, int(size["cx"]) / EMU_PER_POINT, int(size["cy"]) / EMU_PER_POINT)
        self.default_styles = root.findall("{*}defaultTextStyle")
        table_styles = self.archive.xml(parts["tableStyles"]) if "tableStyles" in parts else ()
        self.table_styles = {style.get("styleId", ""): style for style in table_styles}
        self._xml, self._parts = cache(self.archive.xml), cache(self.archive.relationships)

    def design(self, slide: Element, layout: str | None) -> "Design":
        master = self._parts(layout).get("slideMaster") if layout else None
        theme = self._parts(master).get("theme") if master else None
        templates = [self._xml(part) for part in (layout, master) if part]
        mappings = (
            dict(found.items())
            for page in (slide, *templates)
            for path in ("{*}clrMapOvr/{*}overrideClrMapping", "{*}clrMap")
            for found in page.iterfind(path)
        )
        palette = Palette(self._xml(theme) if theme else None, next(mappings, {}))
        return Design(self, slide, templates, palette)


@dataclass(frozen=True)
class Design:
    """Holds what one slide takes from its layout, its master and its theme."""

    deck: Deck
    slide: Element
    templates: list[Element]
    palette: Palette

    def shapes(self, parts: dict[str, str]) -> list[Shape]:
        return [
            replace(shape, fill=self.deck.plain_pictures.fill(shape.chain[0], parts))
            if local_name(shape.chain[0]) == "pic"
            else shape
            for shape in read_shapes(self.slide, self.templates, self.palette)
        ]

    def backdrop(self) -> list[Shape]:
        """Returns the background, and the shapes that the master and the layout draw on it, from back to front."""
        pages, shapes = [self.slide, *self.templates], list[Shape]()
        for page, template in zip(pages, self.templates, strict=False):
            if not is_on(page, "showMasterSp", default=True):
                break
            shapes[:0] = (shape for shape in read_shapes(template, [], self.palette) if not shape.role)
        for background in (found for page in pages for found in page.iterfind("{*}cSld/{*}bg/*")):
            own = first_fill([background])
            fill = self.palette.fill(background if own is None else own)
            return [Shape((background,), "", self.deck.box, fill if fill.is_opaque else UNKNOWN), *shapes]
        return [Shape((), "", self.deck.box, Fill(self.palette.named("bg1"), True)), *shapes]

    def text_styles(self, shape: Shape) -> TextStyles:
        lists = list(shape.find("{*}txBody/{*}lstStyle"))
        if shape.role:
            name = "titleStyle" if shape.role == "title" else "bodyStyle"
            lists += (
                style for page in self.templates for style in page.iterfind(f"{{*}}txStyles/{{*}}{name}")
            )
        defaults = self.deck.default_styles
        # The font of a shape's own style, which is white on most of them, comes before anything inherited.
        for font in filter(len, shape.chain[0].iterfind("{*}style/{*}fontRef")):
            return TextStyles(lists[:1], self.palette.fill(font).colour, [*lists[1:], *defaults])
        return TextStyles([*lists, *defaults], self.palette.named("tx1"))
