"""Looks a property up as Word does: on the paragraph or run, then along its chain of styles."""

import re
from collections.abc import Iterator

from processors.parsing.office_zip import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_BODY_TEXT_LEVEL = 9


def find(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        parent = None if parent is None else next(parent.iterchildren(W + name), None)
    return parent


def find_val(parent: Element | None, *path: str) -> str | None:
    found = find(parent, *path)
    return None if found is None else found.get(W + "val", "true")


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._by_id = {style.get(W + "styleId", ""): style for style in styles}
        self._inherited: dict[tuple[str | None, tuple[str, ...]], str | None] = {}

    def lineage(self, style_id: str | None) -> Iterator[str]:
        seen = set()
        while style_id is not None and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield style_id
            style_id = find_val(self._by_id[style_id], "basedOn")

    def inherited(self, style_id: str | None, *path: str) -> str | None:
        if (style_id, path) not in self._inherited:
            values = (find_val(self._by_id[ancestor], *path) for ancestor in self.lineage(style_id))
            self._inherited[style_id, path] = next((found for found in values if found is not None), None)
        return self._inherited[style_id, path]

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        return find_val(paragraph, *path) or self.inherited(find_val(paragraph, "pPr", "pStyle"), *path)

    def name(self, paragraph: Element) -> str:
        """Returns the style's name. A built-in one is English in every language, unlike its id."""
        return (self.inherited(find_val(paragraph, "pPr", "pStyle"), "name") or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        if (outline := self.of_paragraph(paragraph, "pPr", "outlineLvl")) is not None:
            return int(outline) + 1 if int(outline) < _BODY_TEXT_LEVEL else None
        name = self.name(paragraph)
        if heading := re.fullmatch(r"heading (\d)", name):
            return int(heading[1])
        return 1 if name == "title" else None

    def is_hidden(self, run: Element | None, paragraph_style: str | None) -> bool:
        """Says whether `run` is hidden. For a paragraph's mark, pass the paragraph's properties."""
        return is_on(
            find_val(run, "rPr", "vanish")
            or self.inherited(find_val(run, "rPr", "rStyle"), "rPr", "vanish")
            or self.inherited(paragraph_style, "rPr", "vanish")
        )
