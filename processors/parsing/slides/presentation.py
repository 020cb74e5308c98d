"""Reads a presentation's slides in their order. A hidden slide is an empty page, so pages keep the slides' numbers."""

from processors.parsing.builder import TextBuilder
from processors.parsing.errors import TOO_MANY_PAGES, ParseError
from processors.parsing.formats import MAX_PAGES
from processors.parsing.pasted_pages import ReadEmbedded
from processors.parsing.slides.deck import Deck
from processors.parsing.slides.slide import Slide
from schemas.model.text import ParsedText


def read_presentation(content: bytes, read_embedded: ReadEmbedded) -> ParsedText:
    deck, builder = Deck(content), TextBuilder()
    if len(deck.slides) > MAX_PAGES:
        raise ParseError(TOO_MANY_PAGES)
    for index, part in enumerate(deck.slides):
        builder.turn_to_page(index)
        Slide(deck, part, builder, index + 1).read(read_embedded)
    return builder.build()
