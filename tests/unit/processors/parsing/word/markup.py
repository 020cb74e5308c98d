"""Writes the parts of small Word documents."""

from processors.parsing.word.document import read_word
from tests.unit.processors.parsing.samples import docx


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def p(content, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def table(*rows):
    cells = ("".join(f"<w:tc>{c if c.startswith('<') else p(c)}</w:tc>" for c in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def style(name, run_properties="", more=""):
    return f'<w:style w:styleId="{name}">{more}<w:rPr>{run_properties}</w:rPr></w:style>'


def val(name, value):
    return f'<w:{name} w:val="{value}"/>'


def read_body(*body, **parts):
    return read_word(docx("".join(body), **parts), None)
