"""Looks a property up as Word does: on the paragraph or run, then along its chain of styles."""

import re
from collections.abc import Iterator

from processors.parsing.office_zip import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
# The fallback repeats a text box for older versions of Word.
FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
NOT_SHOWN = {FALLBACK, *(W + tag for tag in ("del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "rt"))}

_BODY_TEXT_LEVEL = 9
_HEADING = re.compile(r"heading (\d)")


def find(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        if parent is None:
            break
        # Properties come first, and a look at the first child costs a fraction of a search by tag.
        first = next(iter(parent), None)
        parent = (
            first if first is None or first.tag == W + name else next(parent.iterchildren(W + name), None)
        )
    return parent


def find_val(parent: Element | None, *path: str) -> str | None:
    found = find(parent, *path)
    return None if found is None else found.get(W + "val", "true")


def properties_of(owner: Element, kind: str) -> dict[str, Element]:
    """Returns a paragraph's or a cell's properties by their names, which costs less than a search for each."""
    holder = find(owner, kind)
    return {} if holder is None else {str(each.tag).removeprefix(W): each for each in holder}


def is_on(setting: str | None) -> bool:
    return setting not in (None, "0", "false", "off")


def unwrapped(parent: Element, *tags: str) -> Iterator[Element]:
    """Looks through wrappers such as content controls and tracked insertions."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in NOT_SHOWN:
            yield from unwrapped(element, *tags)


def text_in(parent: Element) -> str:
    """Returns all the words inside, whether they are shown or not."""
    found = parent.iter(W + "t", W + "delText", W + "p", W + "tab", W + "br")
    return "".join([each.text or "" if each.tag in (W + "t", W + "delText") else " " for each in found])


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else root.findall(W + "style")
        self._by_id = {style.get(W + "styleId", ""): style for style in styles}
        self._inherited: dict[tuple[str | None, tuple[str, ...]], Element | None] = {}
        self.run_defaults = find(root, "docDefaults", "rPrDefault", "rPr")
        self.paragraph_defaults = find(root, "docDefaults", "pPrDefault")
        usual = (s for s in styles if s.get(W + "type") == "paragraph" and is_on(s.get(W + "default")))
        self.default_paragraph_style = next((style.get(W + "styleId") for style in usual), None)

    def lineage(self, style_id: str | None) -> Iterator[str]:
        seen = set()
        while style_id is not None and style_id in self._by_id and style_id not in seen:
            seen.add(style_id)
            yield style_id
            style_id = find_val(self._by_id[style_id], "basedOn")

    def parts(self, style_id: str | None, table_parts: tuple[str, ...] = ()) -> list[Element]:
        """Returns a style, those it is based on, and their formats for parts of a table, the strongest last."""
        styles = [self._by_id[ancestor] for ancestor in self.lineage(style_id)][::-1]
        formats = [each for style in styles for each in style.iterchildren(W + "tblStylePr")]
        return styles + [each for part in table_parts for each in formats if each.get(W + "type") == part]

    def has_parts(self, style_id: str | None) -> bool:
        return self.inherited_element(style_id, "tblStylePr") is not None

    def inherited(self, style_id: str | None, *path: str) -> str | None:
        return find_val(self.inherited_element(style_id, *path))

    def inherited_element(self, style_id: str | None, *path: str) -> Element | None:
        if (style_id, path) not in self._inherited:
            values = (find(self._by_id[ancestor], *path) for ancestor in self.lineage(style_id))
            self._inherited[style_id, path] = next((found for found in values if found is not None), None)
        return self._inherited[style_id, path]

    def of_paragraph(self, paragraph: Element, *path: str) -> str | None:
        return find_val(paragraph, *path) or self.inherited(find_val(paragraph, "pPr", "pStyle"), *path)

    def name(self, style_id: str | None) -> str:
        """Returns the style's name. A built-in one is English in every language, unlike its id."""
        return (self.inherited(style_id, "name") or "").lower()

    def heading_level(self, style_id: str | None, own: Element | None) -> int | None:
        """Takes a paragraph's style, and its `own` outline level if it has one."""
        if (outline := find_val(own) or self.inherited(style_id, "pPr", "outlineLvl")) is not None:
            return int(outline) + 1 if int(outline) < _BODY_TEXT_LEVEL else None
        name = self.name(style_id)
        if heading := _HEADING.fullmatch(name):
            return int(heading[1])
        return 1 if name == "title" else None
