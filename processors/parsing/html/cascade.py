"""Works out which declarations win on each element: by importance, layer, specificity and order."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import tinycss2
from cssselect2.parser import SelectorError, parse
from more_itertools import split_at
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from processors.parsing.errors import ParseError
from processors.parsing.html.declarations import CssNode, Declarations, is_used, read_declarations
from processors.parsing.html.media import is_for_desktop

TOO_MANY_RULES = "has too many style rules for its size. Print it to PDF, and publish that."

# Counts the elements that selectors are tried on. A match costs about fifty times as much as a try.
_MAX_TRIES = 200_000_000
_MATCH_COST = 50
_NO_LAYER = 1_000_000
_NESTED = re.compile(r"""[\\({\[]|/\*|["'][^"';]*+;""")
_GENERATED = re.compile(r"(?i)::?(?:before|after)$")
_OUT_OF_FLOW = ("absolute", "fixed")
_ONE_NAME = re.compile(r"(\w*)([.#][\w-]+)")


class _Rule(NamedTuple):
    layer: int
    specificity: tuple[int, int, int]
    order: int
    declarations: Declarations


class Cascade:
    def __init__(self, tree: LexborHTMLParser, *, has_layers: bool) -> None:
        self._tree, self._has_layers = tree, has_layers
        # Whether some of the page's rules are in another file, and so unknown.
        self.is_partial = any(_applies(link) for link in tree.css("link[rel~=stylesheet i]"))
        self._layers: dict[str, int] = {}
        self._variables: dict[str, list[CssNode] | None] = {}
        self._rules: list[_Rule] = []
        self._matched: defaultdict[int, list[int]] = defaultdict(list)
        self._generated: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
        self._positioned: dict[tuple[int, str], LexborNode] = {}
        self._attributes: dict[str, Declarations] = {}
        self._selected: dict[str, list[LexborNode]] = {}
        self._tries = 0
        sheets = [sheet.text() for sheet in tree.css("style:not(noscript style)") if _applies(sheet)]
        self.has_counters = any("counter(" in sheet or "counters(" in sheet for sheet in sheets)
        self.has_switches = any(":checked" in sheet or ":target" in sheet for sheet in sheets)
        rules = [
            (layer, selectors, tinycss2.parse_blocks_contents(rule.content, skip_whitespace=True))
            for sheet in sheets
            for layer, rule in self._style_rules(tinycss2.parse_stylesheet(sheet, True, True), _NO_LAYER)
            if (selectors := [each for each in split_at(rule.prelude, _is_comma) if self._may_match(each)])
        ]
        for _, _, contents in rules:
            for each in contents:
                if each.type == "declaration" and each.name.startswith("--"):
                    self._variables[each.name] = None if each.name in self._variables else each.value
        for layer, selectors, contents in rules:
            if any(declarations := read_declarations(contents, self._variables, has_layers)):
                for selector in selectors:
                    self._match(selector, layer, declarations)

    def rules_for(self, node: LexborNode) -> tuple[int, ...]:
        return tuple(self._matched.get(node.mem_id, ())) if self._matched else ()

    def declared(self, rules: tuple[int, ...], style: str | None) -> dict[str, str]:
        """Returns the values that win among an element's rules and its style attribute."""
        blocks = [rule.declarations for rule in sorted(self._rules[index] for index in rules)]
        for written in _separate(style, self._has_layers) if style else ():
            if written not in self._attributes:
                self._attributes[written] = read_declarations(
                    tinycss2.parse_declaration_list(written), self._variables, self._has_layers
                )
            blocks.append(self._attributes[written])
        ordered = [block.normal for block in blocks] + [block.important for block in blocks]
        return {name: value for values in ordered for name, value in values.items()}

    def positioned(self) -> Iterator[tuple[LexborNode, str, dict[str, str]]]:
        """Yields each element that is out of the flow, or its `before` or `after` that is, with its values."""
        written = self._tree.css("[style*=absolute i], [style*=fixed i]") if self._has_layers else []
        for (element, side), node in (self._positioned | {(n.mem_id, ""): n for n in written}).items():
            rules = tuple(self._generated[element, side]) if side else self.rules_for(node)
            declared = self.declared(rules, None if side else node.attrs.get("style"))
            if declared.get("position") in _OUT_OF_FLOW:
                yield node, side, declared

    def spend(self, matches: int) -> None:
        """Counts work that costs as much as so many matches, and refuses a page that takes too much."""
        self._tries += _MATCH_COST * matches
        if self._tries > _MAX_TRIES:
            raise ParseError(TOO_MANY_RULES)

    def _style_rules(self, rules: list[CssNode], layer: int) -> Iterator[tuple[int, CssNode]]:
        for rule in rules:
            if rule.type == "qualified-rule":
                yield layer, rule
            if rule.type != "at-rule":
                continue
            kind, condition, inner = rule.lower_at_keyword, tinycss2.serialize(rule.prelude).strip(), layer
            self.is_partial |= kind == "import"
            for name in condition.split(",") if kind == "layer" else ():
                inner = self._layers.setdefault(name.strip(), len(self._layers))
            if rule.content and (
                kind == "layer"
                or (kind == "media" and is_for_desktop(rule.prelude))
                or (kind == "supports" and not condition.startswith("not"))
            ):
                yield from self._style_rules(tinycss2.parse_rule_list(rule.content, True, True), inner)

    @cached_property
    def _named(self) -> dict[str, list[tuple[str, LexborNode]]]:
        """Returns the elements by each `.class` and `#id` in lower case, with the name as it is written."""
        nodes = defaultdict(list)
        for node in self._tree.css("[class], [id]"):
            names = {f".{name}" for name in (node.attrs.get("class") or "").split()} | {f"#{node.id}"}
            for name in names:
                nodes[name.lower()].append((name, node))
        return nodes

    @cached_property
    def _size(self) -> int:
        return len(self._tree.css("*"))

    def _may_match(self, selector: list[CssNode]) -> bool:
        """Most of a site's rules name a class that the page lacks, and need not be read."""
        classes = (name for dot, name in pairwise(selector) if dot == "." and name.type == "ident")
        return all(f".{name.lower_value}" in self._named for name in classes)

    def _match(self, selector: list[CssNode], layer: int, declarations: Declarations) -> None:
        text = tinycss2.serialize(selector).strip()
        with suppress(SelectorError, SelectolaxError):
            (parsed,) = parse(selector)
            if side := parsed.pseudo_element or "":
                if not self._has_layers or not (generated := _GENERATED.search(text)):
                    return
                text = text[: generated.start()]
                text += "*" * (text[-1:] in " >+~")
            if text not in self._selected:
                self._selected[text] = self._select(text)
            self.spend(len(self._selected[text]))
            positions = any(values.get("position") in _OUT_OF_FLOW for values in declarations)
            for node in self._selected[text]:
                (self._generated[node.mem_id, side] if side else self._matched[node.mem_id]).append(
                    len(self._rules)
                )
                if positions:
                    self._positioned[node.mem_id, side] = node
            self._rules.append(_Rule(layer, parsed.specificity, len(self._rules), declarations))

    def _select(self, selector: str) -> list[LexborNode]:
        # Converters write a class or an id for each line, and a search of the page for each would be quadratic.
        if simple := _ONE_NAME.fullmatch(selector):
            tag, name = simple[1].lower(), simple[2]
            named = self._named.get(name.lower(), [])
            self._tries += _MATCH_COST * len(named)
            # Whether a name matches in another case depends on the doctype.
            if all(written == name for written, _ in named):
                return [node for _, node in named if tag in ("", node.tag)]
        self._tries += self._size
        return self._tree.css(selector)


def _separate(style: str, has_layers: bool) -> list[str]:
    """Splits a style attribute where that is safe. A page repeats a few declarations in many combinations."""
    if _NESTED.search(style):
        return [style]
    return [
        each.strip()
        for each in style.split(";")
        if is_used(each.partition(":")[0].strip().lower(), has_layers)
    ]


def _is_comma(token: CssNode) -> bool:
    return bool(token == ",")


def _applies(sheet: LexborNode) -> bool:
    return is_for_desktop(tinycss2.parse_component_value_list(sheet.attributes.get("media") or ""))
