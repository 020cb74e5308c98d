"""Reads what was chosen or filled in: in fields, in content controls and as symbols."""

import re
from dataclasses import dataclass

from processors.parsing.appearance.symbols import TICKED, UNTICKED, spell_symbols, symbol_font
from processors.parsing.office_zip import Element
from processors.parsing.word.styles import W, find, find_val, is_on, text_in

# Stands for a prompt such as "Choose an item.", which is no value.
BLANK = "_____"

_W14 = "{http://schemas.microsoft.com/office/word/2010/wordml}"
_PROMPT = re.compile(r"(?i)\W*(?:click|tap|choose|select|enter|insert|type|please)\b")
_SYMBOL_FIELD = re.compile(r'(?i)\s*SYMBOL\s+(\d{1,5}|0x[\da-f]{1,4})\s+\\f\s*(?:"([^"]*)"|(\S+))')


@dataclass
class _Field:
    # What a form field shows, whatever result is saved with it.
    value: str | None
    default: str
    instruction: str = ""
    has_result: bool = False
    is_muted: bool = True


class Fields:
    """Follows the open fields of a paragraph. Of each, only the result is shown."""

    def __init__(self) -> None:
        self._open: list[_Field] = []
        self.muted = 0

    def instruct(self, text: str) -> None:
        if self._open and len(self._open[-1].instruction) < 200:
            self._open[-1].instruction += text

    def cross(self, boundary: Element) -> str:
        """Takes the start, the middle or the end of a field, and returns what is shown there."""
        kind = boundary.get(W + "fldCharType")
        if kind == "begin":
            form, shown = find(boundary, "ffData"), not self.muted
            self._open.append(_Field(_chosen(form), find_val(form, "textInput", "default") or ""))
            self.muted += 1
            return (self._open[-1].value or "") * shown
        if not self._open:
            return ""
        field = self._open[-1]
        if field.is_muted and (kind != "separate" or field.value is None):
            field.is_muted, self.muted = False, self.muted - 1
        if kind == "separate":
            field.has_result = True
            return ""
        self._open.pop()
        if field.has_result or self.muted:
            return ""
        if code := _SYMBOL_FIELD.match(field.instruction):
            return symbol(int(code[1], 16 if "x" in code[1].lower() else 10), code[2] or code[3] or "")
        return field.default


def _chosen(form: Element | None) -> str | None:
    if (box := find(form, "checkBox")) is not None:
        return TICKED if is_on(find_val(box, "checked") or find_val(box, "default")) else UNTICKED
    if (choices := find(form, "ddList")) is None:
        return None
    entries = {
        str(at): each.get(W + "val", "") for at, each in enumerate(choices.iterchildren(W + "listEntry"))
    }
    return entries.get(find_val(choices, "result") or find_val(choices, "default") or "0")


def symbol(code: int, font: str) -> str:
    if symbol_font(font):
        return spell_symbols(chr(code), font)
    # In a font that is not known, a letter's code or a private one may show anything.
    return chr(code) if code >= 0xA0 and not 0xD800 <= code <= 0xF8FF else " "


def settle_controls(root: Element) -> None:
    """Writes into each content control what it stands for, where its text does not say so."""
    for control in list(root.iter(W + "sdt")):
        properties, content = find(control, "sdtPr"), find(control, "sdtContent")
        if properties is None or content is None or (value := _control_value(properties, content)) is None:
            continue
        holders = list(content.iter(W + "t", W + "sym"))
        if not holders:
            paragraph = next(content.iter(W + "p"), content)
            paragraph.append(run := content.makeelement(W + "r"))
            run.append(holder := content.makeelement(W + "t"))
            holders = [holder]
        for holder in holders:
            holder.tag, holder.text = W + "t", ""
        holders[0].text = value


def _control_value(properties: Element, content: Element) -> str | None:
    if (box := properties.find(_W14 + "checkbox")) is not None:
        if len(text_in(content).strip()) > 1:
            return None
        ticked = any(is_on(each.get(_W14 + "val", "true")) for each in box.iterchildren(_W14 + "checked"))
        return TICKED if ticked else UNTICKED
    if is_on(find_val(properties, "showingPlcHdr")):
        # Programs that fill in a template often leave this flag on, so the flag alone drops no words.
        text = text_in(content).strip()
        if len(content.findall(f".//{W}p")) > 1 or text.startswith("["):
            return None
        greyed = any("placeholder" in each.get(W + "val", "").lower() for each in content.iter(W + "rStyle"))
        return BLANK if _PROMPT.match(text) else f"[{text}]" if text and greyed else None
    choices = next(properties.iterchildren(W + "dropDownList", W + "comboBox"), None)
    if choices is None or not (last := choices.get(W + "lastValue")) or text_in(content).strip():
        return None
    return next(
        (each.get(W + "displayText", last) for each in choices if each.get(W + "value") == last), last
    )
