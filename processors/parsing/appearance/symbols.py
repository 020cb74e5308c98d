"""Spells the characters of symbol fonts, which have a letter's code and show a box or a tick."""

import re
from functools import cache

from processors.parsing.numbering import BULLET

TICKED, UNTICKED = "☒", "☐"


def _table(**codes: str) -> dict[int, str]:
    signs = {"ticked": TICKED, "unticked": UNTICKED, "tick": "✓", "cross": "✗", "bullet": BULLET}
    return {int(code, 16): signs[name] for name, listed in codes.items() for code in listed.split()}


_GREEK = "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ"
_SIGNS = {0xA3: "≤", 0xB0: "°", 0xB1: "±", 0xB3: "≥", 0xB4: "×", 0xB7: BULLET, 0xB8: "÷", 0xB9: "≠"}
_SIGNS |= {0xA0: "€", 0xAE: "→", 0xBB: "≈", 0xBE: "—", 0xD6: "✓", 0x7F: UNTICKED, 0x80: UNTICKED}
_SIGNS |= dict(zip((0xD2, 0xD3, 0xD4, 0xE2, 0xE3, 0xE4), "®©™®©™", strict=True))
_FONTS = {
    "wingdings2": _table(
        ticked="51 52 53 54 55 56 9C 9D 9E", unticked="2A 30 35 81 99 9A A3 A4", tick="50", cross="4F"
    ),
    "wingdings3": {},
    "wingdings": _table(
        ticked="78 A4 FD FE", unticked="6D 6F 70 71 72 A1 A2 A8", tick="FC", cross="FB", bullet="6C 6E 9F A7"
    ),
    "webdings": _table(unticked="31 63", tick="61", cross="72"),
    "dingbats": _table(unticked="6D 6F 70 71 72", tick="33 34", cross="35 36 37 38"),
    "symbol": {code: chr(code) for code in range(0x21, 0x41)} | dict(enumerate(_GREEK, 0x41)) | _SIGNS,
}
# Segoe UI Symbol and its like are ordinary Unicode fonts.
_NAME = re.compile(r"wingdings[23]?|webdings|dingbats|^symbol(?=mt|$|regular)")


@cache
def symbol_font(name: str) -> str | None:
    """Returns the family of a symbol font, or None for any other. A PDF's name may start with a subset's tag."""
    found = _NAME.search(re.sub(r"^[a-z]{6}\+|[^a-z\d]", "", name.lower()))
    return found[0] if found else None


def spell_symbols(text: str, font: str) -> str:
    """Returns the text as the font shows it. An ornament, such as an arrow or a telephone, becomes a bullet."""
    if (family := symbol_font(font)) is None:
        return text

    def spelt(character: str) -> str:
        # Windows moves a symbol font's codes into the private use area, or reads them as Windows-1252.
        code = ord(character) - 0xF000 * ("\uf000" <= character <= "\uf0ff")
        code = code if code < 0x100 else next(iter(character.encode("cp1252", "ignore")), code)
        if code > 0xFF or character.isspace():
            return character
        return " " if code == 0x20 else _FONTS[family].get(code, BULLET)

    return "".join(map(spelt, text))
