"""Takes out the HTML that Outlook keeps inside a message's RTF body (MS-OXRTFEX)."""

import re
from collections.abc import Iterator
from itertools import groupby

_TOKEN = re.compile(
    rb"\\(?P<word>[a-z]{1,32})(?P<number>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CODE_PAGE = re.compile(rb"\\ansicpg(874|932|936|949|950|125[0-8]|65001)\b")
_SPELT = {b"par": "\n", b"line": "\n", b"tab": "\t", b"~": "\xa0", b"_": "-", b"emdash": "—", b"endash": "–"}
_SPELT |= {b"lquote": "‘", b"rquote": "’", b"ldblquote": "“", b"rdblquote": "”", b"bullet": "•"}
_NO_TEXT = (b"*", b"fonttbl", b"colortbl", b"stylesheet", b"info", b"pict", b"pntext")
_HEADER = 500


def wrapped_html(rtf: bytes) -> str:
    """Returns "" for RTF that was not made from HTML."""
    if b"\\fromhtml1" not in rtf[:_HEADER]:
        return ""
    page = _CODE_PAGE.search(rtf, 0, _HEADER)
    encoding = f"cp{int(page[1]) if page else 1252}"
    html = "".join(
        b"".join(each for each in run if isinstance(each, bytes)).decode(encoding, "replace")
        if kind is bytes
        else "".join(map(str, run))
        for kind, run in groupby(_pieces(rtf), type)
    )
    # A character outside the first plane comes as two halves.
    return html.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _pieces(rtf: bytes) -> Iterator[bytes | str]:
    # A group may be no text at all, or be only for readers of RTF. Each \u has stand-ins, which are skipped.
    is_other, is_rtf, stand_ins, to_skip = False, False, 1, 0
    outer: list[tuple[bool, bool, int]] = []
    for token in _TOKEN.finditer(rtf):
        name, number = token["word"] or token["symbol"], int(token["number"] or 1)
        if token["brace"] == b"{":
            outer.append((is_other, is_rtf, stand_ins))
        elif token["brace"]:
            (is_other, is_rtf, stand_ins), to_skip = outer.pop() if outer else (True, True, 1), 0
        elif name == b"htmltag":
            is_other = is_rtf = False
        elif name == b"htmlrtf":
            is_rtf = bool(number)
        elif name == b"uc":
            stand_ins = max(number, 0)
        elif name in _NO_TEXT:
            is_other = True
        elif is_other or is_rtf:
            continue
        elif name == b"u":
            to_skip = stand_ins
            yield chr(number % 0x10000)
        elif name in _SPELT:
            yield _SPELT[name]
        elif not name or name in (b"\\", b"{", b"}"):
            written = name or token["text"] or bytes.fromhex(token["byte"].decode())
            yield written[to_skip:]
            to_skip = max(0, to_skip - len(written))
