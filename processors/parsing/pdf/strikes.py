"""Marks the characters that a line runs through."""

from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.words import Look, Word
from processors.parsing.pdf.text_layer import TextLayer

# In ems above the baseline. An underline is below the first, and the tops of small letters reach the second.
_LOWEST, _HIGHEST = 0.13, 0.5


def mark_struck(words: list[Word], rules: list[Rect], marked: list[Rect], layer: TextLayer) -> None:
    """Takes the page's lines, and the areas that annotations strike out, in the words' own plane."""
    level = [rule for rule in rules if rule.width > rule.height]
    if not (level or marked):
        return
    middles = [
        Rect(w.left, w.baseline - _HIGHEST * w.size, w.right, w.baseline - _LOWEST * w.size) for w in words
    ]
    strokes = [Rect(rule.left, rule.middle[1], rule.right, rule.middle[1]) for rule in level]
    strokes += (area.grown(0, -area.height / 3) for area in marked)
    crossed: dict[int, list[Word]] = {}
    for position, through in overlaps(middles, strokes).items():
        for each in through:
            crossed.setdefault(each, []).append(words[position])
    for position, some in crossed.items():
        stroke = strokes[position]
        if position >= len(level) or _follows_the_words(stroke, some):
            for word in some:
                cells = layer.glyphs(word) or [word] * len(word.text)
                inside = (stroke.left < (cell.left + cell.right) / 2 < stroke.right for cell in cells)
                word.mark(Look.STRUCK, (at for at, is_inside in enumerate(inside) if is_inside))


def _follows_the_words(stroke: Rect, words: list[Word]) -> bool:
    """Tells a stroke from the blank of a form or a table's line, onto which words were typed a little too low."""
    inked = sum(min(word.right, stroke.right) - max(word.left, stroke.left) for word in words)
    overhang = stroke.right - max(word.right for word in words)
    return inked > 0.4 * stroke.width and overhang < 3.5 * words[0].size
