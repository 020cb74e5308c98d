"""Reads small pages, in which each picture of a page gives its file's name as its words."""

from processors.parsing.html.page import read_html
from schemas.model.text import ParsedText


def read_page(markup):
    return read_html(markup, lambda _, name: ParsedText(name))
