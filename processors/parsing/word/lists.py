"""Counts automatic numbers as Word does, since the file stores only the rules."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

from processors.parsing.appearance.symbols import TICKED, UNTICKED, spell_symbols
from processors.parsing.numbering import BULLET, format_counter
from processors.parsing.office_zip import Element
from processors.parsing.word.styles import Styles, W, find, find_val, is_on


@dataclass(frozen=True, slots=True)
class _Level:
    start: int = 1
    counter: str = "decimal"
    pattern: str = ""
    font: str = ""
    style: str | None = None
    # "Legal" numbering shows every level in digits: Section 2.01 under Article II.
    legal: bool = False
    capitals: bool = False
    # Only the levels above this one restart the count. None means all that are above the level itself.
    restarted_above: int | None = None


@dataclass(slots=True)
class _List:
    # Lists made from one definition continue each other's count.
    definition: str
    levels: dict[int, _Level]
    # Each applies once, to the list's first paragraph on that level.
    restarts: dict[int, int]


class ListNumbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {} if root is None else _lists(root)
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def next_label(self, paragraph: Element) -> str:
        """Returns a paragraph's number or bullet. Call it once for each, in order."""
        numbered = self._lists.get(self._styles.of_paragraph(paragraph, "pPr", "numPr", "numId") or "")
        if numbered is None:
            return ""
        depth = self._depth(paragraph, numbered)
        if (level := numbered.levels.get(depth)) is None:
            return ""
        counts = self._count(numbered, depth)
        if level.counter == "bullet":
            sign = spell_symbols(level.pattern, level.font).strip().replace("☑", TICKED)
            return sign if sign in ("", TICKED, UNTICKED) else BULLET

        def shown(placeholder: re.Match[str]) -> str:
            index = int(placeholder[1]) - 1
            other = numbered.levels.get(index, _Level())
            counter = "decimal" if level.legal and other.counter != "decimalZero" else other.counter
            return "" if other.counter == "none" else format_counter(counts.get(index, other.start), counter)

        label = re.sub(r"%(\d)", shown, level.pattern).strip()
        return label.upper() if level.capitals else label

    def _depth(self, paragraph: Element, numbered: _List) -> int:
        if (own := find_val(paragraph, "pPr", "numPr", "ilvl")) is not None:
            return int(own)
        lineage = self._styles.lineage(find_val(paragraph, "pPr", "pStyle"))
        linked = (depth for style in lineage for depth, lvl in numbered.levels.items() if lvl.style == style)
        return int(self._styles.of_paragraph(paragraph, "pPr", "numPr", "ilvl") or next(linked, 0))

    def _count(self, numbered: _List, depth: int) -> dict[int, int]:
        counts = self._counts[numbered.definition]
        following = counts[depth] + 1 if depth in counts else numbered.levels[depth].start
        counts[depth] = numbered.restarts.pop(depth, following)
        for index, level in numbered.levels.items():
            if index < depth:
                # A skipped level counts as used: after a first paragraph 1.1, the next heading is 2.
                counts.setdefault(index, level.start)
            elif index > depth and (level.restarted_above is None or depth < level.restarted_above):
                counts.pop(index, None)
        return counts


def _lists(root: Element) -> dict[str, _List]:
    definitions = {d.get(W + "abstractNumId", ""): d for d in root.iterchildren(W + "abstractNum")}
    owners = {style: key for key, d in definitions.items() if (style := find_val(d, "styleLink"))}
    lists = {}
    for instance in root.iterchildren(W + "num"):
        key = find_val(instance, "abstractNumId") or ""
        key = owners.get(find_val(definitions.get(key), "numStyleLink") or "", key)
        if key not in definitions:
            continue
        levels = {_index(level): _level(level) for level in definitions[key].iterchildren(W + "lvl")}
        restarts = {}
        for override in instance.iterchildren(W + "lvlOverride"):
            index = _index(override)
            if (level := find(override, "lvl")) is not None:
                levels[index] = _level(level)
            if (start := find_val(override, "startOverride")) is not None and index in levels:
                restarts[index] = int(start)
                levels[index] = replace(levels[index], start=int(start))
        lists[instance.get(W + "numId", "")] = _List(key, levels, restarts)
    lists.pop("0", None)
    return lists


def _index(level: Element) -> int:
    return int(level.get(W + "ilvl", "0"))


def _level(level: Element) -> _Level:
    restart = find_val(level, "lvlRestart")
    # Custom formats sit in a compatibility wrapper, with the nearest standard one last.
    counters = [counter.get(W + "val", "") for counter in level.iter(W + "numFmt")]
    text = None if is_on(find_val(level, "rPr", "vanish")) else find(level, "lvlText")
    fonts = find(level, "rPr", "rFonts")
    return _Level(
        start=int(find_val(level, "start") or 0),
        counter=counters[-1] if counters else "decimal",
        pattern="" if text is None else text.get(W + "val", ""),
        font="" if fonts is None else fonts.get(W + "ascii", ""),
        style=find_val(level, "pStyle"),
        legal=is_on(find_val(level, "isLgl")),
        capitals=is_on(find_val(level, "rPr", "caps")),
        restarted_above=None if restart is None else int(restart),
    )
