"""Builds the small files that the tests read."""

import struct
import zipfile
from io import BytesIO

from reportlab.pdfgen.canvas import Canvas

_WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
_COMPATIBILITY = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def paragraphs(parsed):
    return parsed.text.split("\n\n")


def headings(parsed):
    return [(parsed.text[h.start : h.end], h.level) for h in parsed.headings]


def tables(parsed):
    return [
        (parsed.text[t.start : t.header_end], parsed.text[t.header_end + 1 : t.end]) for t in parsed.tables
    ]


def pdf(pages, **options):
    """Builds a PDF. Each page is a list of (x, distance from the top, text[, size]), or a function that draws."""
    file = BytesIO()
    canvas = Canvas(file, pagesize=(612, 792), **options)
    for page in pages:
        if callable(page):
            page(canvas)
        else:
            for x, y, text, *size in page:
                canvas.setFont("Helvetica", *(size or [10]))
                canvas.drawString(x, 792 - y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def archive(members):
    file = BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, content in members.items():
            zipped.writestr(name, content)
    return file.getvalue()


def docx(body, prolog="", **parts):
    def links(targets):
        items = (f'<Relationship Id="{k}" Type="{_KINDS}/{k}" Target="{v}"/>' for k, v in targets.items())
        return f"<Relationships>{''.join(items)}</Relationships>"

    document = f"{prolog}<w:document {_WORD} {_COMPATIBILITY}><w:body>{body}</w:body></w:document>"
    return archive(
        {
            "_rels/.rels": links({"officeDocument": "word/document.xml"}),
            "word/_rels/document.xml.rels": links({kind: f"{kind}.xml" for kind in parts}),
            "word/document.xml": document,
            **{f"word/{kind}.xml": f"<w:{kind} {_WORD}>{xml}</w:{kind}>" for kind, xml in parts.items()},
        }
    )


def compound(tree):
    """Builds a compound file of under 1 MB, from nested dictionaries of bytes."""
    entries, small = [], b""
    small_table = []

    def add(name, item, kind):
        nonlocal small
        entry = {"name": name, "kind": kind, "next": _FREE, "child": _FREE, "start": _END, "size": 0}
        entries.append(entry)
        index = len(entries) - 1
        if isinstance(item, dict):
            for key, inner in item.items():
                added = add(key, inner, 1 if isinstance(inner, dict) else 2)
                entries[added]["next"], entry["child"] = entry["child"], added
        elif item:
            assert len(item) < 4096
            entry["start"], entry["size"] = len(small_table), len(item)
            small_table.extend(_chain(len(small_table), -(-len(item) // 64)))
            small += _padded(item, 64)
        return index

    add("Root Entry", tree, 5)
    counts = [-(-size // 4096) for size in (128 * len(entries), 4 * len(small_table), len(small))]
    starts = [1, 1 + counts[0], 1 + counts[0] + counts[1]]
    entries[0].update(start=starts[2], size=len(small))
    table = [
        0xFFFFFFFD,
        *(link for start, count in zip(starts, counts, strict=True) for link in _chain(start, count)),
    ]
    directory = b"".join(
        struct.pack(
            "<64sHBBIII36xIQ",
            *(e["name"].encode("utf-16-le"), 2 * len(e["name"]) + 2, e["kind"], 1),
            *(_FREE, e["next"], e["child"], e["start"], e["size"]),
        )
        for e in entries
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10I", 0x3E, 4, 0xFFFE, 12, 6, counts[0], 1, 1, 0, 4096, starts[1], counts[1], _END, 0, 0
    )
    sectors = (header.ljust(512, b"\xff"), _table(table), directory, _table(small_table), small)
    return b"".join(_padded(sector, 4096) for sector in sectors)


def _chain(start, count):
    return [*range(start + 1, start + count), _END]


def _table(links):
    return struct.pack(f"<{len(links)}I", *links).ljust(4096, b"\xff")


def _padded(content, size):
    return content + bytes(-len(content) % size)
