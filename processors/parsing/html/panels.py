"""Tells which hidden parts of a page a person would open: tabs, accordions, and a body that a script shows."""

import re
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from processors.parsing.html.styles import Attributes

_POINTERS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "href", "onclick")
_PANEL = re.compile(r"(?i)tab[-_]*(?:pane|content|body)|accordion|(?<![\w-])collaps(?:e|ible)|ng-cloak")
_POP_UP = re.compile(r"(?i)modal|dialog|menu|navbar|cookie|tooltip|popup|pop-up")
_SHOWING = re.compile(r"(?i)display|visib|hidden|opacity|class|show|toggle|style|fade|slide")
_CLOAKS = {"v-cloak", "x-cloak", "ng-cloak"}
# Fewer words are a message, such as "Loading, please wait."
_LEAST_WORDS = 8


class Panels:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._opened: set[int] = set()
        # The outermost hidden elements that the last reading met, with their numbers of words.
        self.closed: list[tuple[LexborNode, int]] = []

    def opens(self, node: LexborNode, attributes: Attributes) -> bool:
        names = f"{attributes.get('class')} {attributes.get('role')}"
        if node.tag in ("html", "body") or node.mem_id in self._opened or not _CLOAKS.isdisjoint(attributes):
            return True
        return not _POP_UP.search(names) and (
            attributes.get("hidden") == "until-found"
            or bool(_PANEL.search(names))
            or attributes.get("id") in self._targets
        )

    def open_more(self, shown_words: int, has_switches: bool) -> bool:
        """Opens what is closed if that is most of a page that can change, since no one would publish it so."""
        closed, self.closed = self.closed, []
        bulk = [
            (node, words)
            for node, words in closed
            if words >= _LEAST_WORDS
            and not _POP_UP.search(f"{node.attrs.get('class')} {node.attrs.get('role')}")
        ]
        if sum(words for _, words in bulk) <= 2 * shown_words or not (
            has_switches or self._has_showing_script()
        ):
            return False
        before = len(self._opened)
        self._opened.update(node.mem_id for node, _ in bulk)
        return len(self._opened) > before

    def _has_showing_script(self) -> bool:
        return self._tree.css_first("script[src], [onclick], [onload]") is not None or any(
            _SHOWING.search(script.text()) for script in self._tree.css("script:not([type*=json])")
        )

    @cached_property
    def _targets(self) -> set[str]:
        """Returns the ids that links, buttons and tabs point to."""
        targets = set()
        for control in self._tree.css(", ".join(f"[{name}]" for name in _POINTERS)):
            for name, value in control.attributes.items():
                if name == "onclick" or (name == "href" and (value or "").startswith("javascript:")):
                    targets.update(re.findall(r"""['"]#?([\w.:-]+)['"]""", value or ""))
                elif name in _POINTERS and value and (name != "href" or value.startswith("#")):
                    targets.update(value.replace("#", " ").split())
        return targets
