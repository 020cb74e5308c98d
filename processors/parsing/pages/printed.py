"""Holds what is printed on a page, and turns that into spans in the direction in which they are read."""

from dataclasses import dataclass, field

from processors.parsing.appearance.unseen import Unseen
from processors.parsing.pages.geometry import Affine, Rect
from processors.parsing.pages.right_to_left import put_in_reading_order
from processors.parsing.pages.spans import Page, Span, join_words
from processors.parsing.pages.words import Word


@dataclass
class Printed:
    height: float
    # Maps the upright text's distances to shares of the page as a viewer shows it.
    frame: Affine
    words: list[Word]
    # The words at each other angle.
    slanted: list[list[Word]] = field(default_factory=list)
    rules: list[Rect] = field(default_factory=list)

    @property
    def all_words(self) -> list[Word]:
        return [word for words in (self.words, *self.slanted) for word in words]

    def to_page(self, unseen: Unseen, number: int) -> Page:
        def spans(words: list[Word], rules: list[Rect]) -> list[Span]:
            for word in words:
                word.spell(unseen, number)
            return join_words([word for word in words if word.text], rules)

        slanted = [span for words in self.slanted for span in spans(words, [])]
        page = Page(self.height, spans(self.words, self.rules), slanted, self.rules)
        put_in_reading_order(page)
        return page
