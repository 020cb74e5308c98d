"""Reads a page: its style sheets first, then its body, and that again if a script would show much more of it."""

import re
from copy import copy
from dataclasses import replace

from selectolax.lexbor import LexborHTMLParser

from processors.parsing.appearance.unseen import Unseen, count_words
from processors.parsing.blocks import add_blocks
from processors.parsing.builder import TextBuilder
from processors.parsing.html.cascade import Cascade
from processors.parsing.html.flow import Flow
from processors.parsing.html.layers import Layers
from processors.parsing.html.panels import Panels
from processors.parsing.html.reading import Reading, words_in
from processors.parsing.html.styles import Style, Styles
from processors.parsing.pasted_pages import PastedPages, ReadEmbedded
from schemas.model.text import ParsedText

# Each reading opens one level: the body, then its parts, then their sections.
_MAX_READINGS = 4
_POSITIONED = re.compile(r":\s*+(?i:absolute|fixed)")


def read_html(markup: str, read_embedded: ReadEmbedded) -> ParsedText:
    tree = LexborHTMLParser(markup)
    root, body = tree.root, tree.body
    if root is None or body is None:
        return ParsedText("")
    # The first script of such a page takes this class off.
    for node in tree.css("html[class], body[class]"):
        names = (node.attrs.get("class") or "").split()
        node.attrs["class"] = " ".join(name for name in names if name not in ("no-js", "nojs", "client-nojs"))
    title = heading.text() if (heading := tree.css_first("head > title")) else ""
    cascade = Cascade(tree, has_layers=bool(_POSITIONED.search(markup)))
    layers = Layers(cascade)
    styles, panels = Styles(cascade, layers.grounds), Panels(tree)
    pictures = PastedPages(read_embedded, lambda: " ".join(words_in(body)))
    for _ in range(_MAX_READINGS):
        builder = TextBuilder()
        reading = Reading(styles, panels, pictures, builder.unseen, layers.covered)
        add_blocks(
            builder, Flow(reading).read(root, styles.of(root, "html", root.attributes, Style(), opened=True))
        )
        builder.unseen.covered += _covered_in_skipped_parts(reading, tree)
        # A title of one word is a file name or a form type, such as "EX-10.1". Any title may repeat covered words.
        parsed = builder.build(title if len(title.split()) > 1 and not builder.unseen.covered else None)
        if not panels.closed or not panels.open_more(count_words(parsed.text), cascade.has_switches):
            break
    return parsed


def _covered_in_skipped_parts(reading: Reading, tree: LexborHTMLParser) -> int:
    """Counts the covered words of parts such as the navigation, which the file itself would give away."""
    no_pictures = PastedPages(lambda _content, _name: ParsedText(""), str)
    aside = replace(
        reading, styles=copy(reading.styles), panels=Panels(tree), pictures=no_pictures, unseen=Unseen()
    )
    # The list grows as parts are found inside these.
    for node, parent in aside.skipped:
        if not (style := aside.styles.of(node, "div", node.attributes, parent)).is_gone:
            Flow(aside).read(node, style)
    return aside.unseen.covered
