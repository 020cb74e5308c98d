"""Holds what all the parts of one page share while it is read, and decides which elements are shown."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.unseen import Unseen, count_words
from processors.parsing.html.elements import NOT_CONTENT
from processors.parsing.html.panels import Panels
from processors.parsing.html.styles import Attributes, Style, Styles
from processors.parsing.pasted_pages import PastedPages

# These are left out of the text, though a person sees them.
_SKIPPED = ("nav", "rt")


@dataclass
class Reading:
    styles: Styles
    panels: Panels
    pictures: PastedPages
    unseen: Unseen
    # Holds the nodes over which a box lies.
    covered: set[int]
    quote_depth: int = 0
    skipped: list[tuple[LexborNode, Style]] = field(default_factory=list)

    def shown(self, node: LexborNode, tag: str, attributes: Attributes, parent: Style) -> Style | None:
        """Returns an element's style, or counts its words as hidden and returns None."""
        if tag in NOT_CONTENT:
            if tag in _SKIPPED:
                self.skipped.append((node, parent))
            return None
        style = self.styles.of(node, tag, attributes, parent)
        if style.is_gone or (style.is_invisible and not style.is_inside_invisible):
            if self.panels.opens(node, attributes):
                return self.styles.of(node, tag, attributes, parent, opened=True)
            text = " ".join(words_in(node))
            self.panels.closed.append((node, count_words(text)))
            if style.is_gone:
                self.unseen.hide(text)
                return None
        return style

    def children(self, parent: LexborNode, style: Style) -> Iterator[tuple[LexborNode, Style]]:
        for node in parent.iter():
            if node.is_element_node and (own := self.shown(node, node.tag or "", node.attributes, style)):
                yield node, own


def words_in(parent: LexborNode) -> list[str]:
    texts, waiting = [], [parent]
    while waiting:
        for node in waiting.pop().iter(include_text=True):
            if node.is_text_node:
                texts.append(node.text_content or "")
            elif node.tag not in NOT_CONTENT and node.tag != "option":
                waiting.append(node)
    return texts
