"""Reads the elements that say something without being text: fields, list items, links to notes and pictures."""

import base64
import re
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from processors.parsing.appearance.symbols import TICKED, UNTICKED
from processors.parsing.html.declarations import pixels
from processors.parsing.html.media import SCREEN_WIDTH
from processors.parsing.html.styles import Attributes, Style
from processors.parsing.numbering import BULLET, format_counter
from processors.parsing.pasted_pages import PastedPages
from schemas.model.text import ParsedText

NOT_CONTENT = {
    "script",
    "style",
    "template",
    "noscript",
    "title",
    "svg",
    "iframe",
    "nav",
    "ix:header",
    "head",
}
NOT_CONTENT |= {"rt", "rp", "noframes", "datalist"}
FIELDS = {"input", "select", "textarea"}

_NO_VALUE_SHOWN = {"password", "hidden", "submit", "button", "reset", "image", "file", "range", "color"}
_COUNTERS = {"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman", "none": "none"}
_COUNTERS |= {"lower-alpha": "lowerLetter", "lower-latin": "lowerLetter", "lower-roman": "lowerRoman"}
_COUNTERS |= {"upper-alpha": "upperLetter", "upper-latin": "upperLetter", "upper-roman": "upperRoman"}
_COUNTERS |= {"decimal": "decimal"}
_TO_NOTE = re.compile(r"(?i)note|(?<![a-z])(?:fn|ftn|edn|nt[rc])|#[fn]\d+ ")
_LINKED_MARK = re.compile(r"\s*(?:([(\[])\d{1,3}[)\]]|\d{1,3})\s*")


def number(attributes: Attributes, name: str, default: int) -> int:
    value = (attributes.get(name) or "").strip()
    return int(value) if value.isdecimal() and len(value) < 7 else default


def field_value(node: LexborNode, attributes: Attributes) -> str:
    if node.tag == "textarea":
        return node.text()
    if node.tag == "select":
        chosen = node.css("option[selected]")
        if "multiple" not in attributes:
            first = node.css("option:not([disabled])")[:1] if number(attributes, "size", 1) <= 1 else []
            chosen = chosen[-1:] or first
        return ", ".join(" ".join((option.attrs.get("label") or option.text()).split()) for option in chosen)
    kind = (attributes.get("type") or "").strip().lower()
    if kind in ("checkbox", "radio"):
        return TICKED if "checked" in attributes else UNTICKED
    return "" if kind in _NO_VALUE_SHOWN else attributes.get("value") or ""


def list_label(
    owner: LexborNode, item: LexborNode, styles: tuple[Style, Style], count: int, counted: bool
) -> str:
    """Returns an item's number or bullet. A page with counters turns the usual number off to draw its own."""
    counter = "decimal" if owner.tag == "ol" else "bullet"
    for node, style in zip((owner, item), styles, strict=True):
        kind = style.declared.get("list-style-type")
        if kind == "none" and counted and "list-style" not in (node.attrs.get("style") or ""):
            kind = None
        counter = _COUNTERS.get(kind or node.attrs.get("type") or "", counter)
    return {"none": "", "bullet": f"{BULLET} "}.get(counter, f"{format_counter(count, counter)}. ")


def is_note_mark(link: LexborNode, attributes: Attributes, before: str) -> bool:
    """Says whether a link is a note's mark, unlike the 5 of "see Note 5"."""
    if "#" not in (target := attributes.get("href") or ""):
        return False
    names = [
        target[target.index("#") :],
        *(attributes.get(name) or "" for name in ("class", "role", "epub:type")),
    ]
    mark = _LINKED_MARK.fullmatch(link.text()) if _TO_NOTE.search(" ".join(names)) else None
    return mark is not None and bool(mark[1] or not before.strip() or not before[-1].isspace())


def is_mail_quotation(attributes: Attributes) -> bool:
    # Outlook on the web puts x_ before the classes of what it quotes.
    return (attributes.get("type") or "").lower() == "cite" or "gmail_quote" in (
        attributes.get("class") or ""
    )


def read_picture(attributes: Attributes, style: Style, pages: PastedPages) -> ParsedText:
    kind, _, data = (attributes.get("src") or "").strip().partition(",")
    if not kind.lower().startswith("data:") or not kind.lower().endswith(";base64"):
        return ParsedText("")
    try:
        content = base64.b64decode(unquote(data) + "==")
    except ValueError:
        return ParsedText("")
    width, height = (style.declared.get(side) or attributes.get(side) or "" for side in ("width", "height"))
    across, down = pixels(width, SCREEN_WIDTH), pixels(height, 0)
    return pages.read(content, across and across * 0.75, down and down * 0.75)
