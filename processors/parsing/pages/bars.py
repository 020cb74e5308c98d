"""Marks where words were properly removed, or the sentence around their bar would close up."""

from collections.abc import Callable

from processors.parsing.appearance.unseen import DARK, REDACTED
from processors.parsing.pages.geometry import Picture, Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.ticks import word_in

# In points. A bar is about as high as a line.
_LOWEST, _HIGHEST = 6, 22


def add_bars(printed: Printed, dark: list[Rect], picture: Callable[[], Picture]) -> None:
    """Takes the areas that are painted black. A bar has no words on it, and stands on a line beside some."""
    bars = [each for each in dark if _LOWEST < each.height < _HIGHEST and each.width > 1.5 * each.height]
    bands = [word.middle_band.grown(-1, 0) for word in printed.words] if bars else []
    written_on, on_dark = overlaps(bars, bands), overlaps(bands, dark)
    beside = overlaps([bar.grown(bar.height, 0) for bar in bars], bands)
    empty = (
        bars[at] for at, near in beside.items() if at not in written_on and on_dark.keys().isdisjoint(near)
    )
    # A frame is often a black area with a white one over it.
    middles = ((bar, picture().within(printed.frame.rect(*bar.grown(-2, -2)))) for bar in empty)
    add_marks(printed, [bar for bar, middle in middles if middle.size and middle.max() < DARK])


def add_marks(printed: Printed, areas: list[Rect]) -> None:
    """Puts a mark for each area among the words of its line."""
    for area in areas:
        line = [word for word in printed.words if area.top < word.middle_band.middle[1] < area.bottom]
        before = [word for word in line if word.rect.middle[0] < area.middle[0]]
        label = max(before, key=lambda word: word.right, default=None) or next(iter(line), None)
        at = printed.words.index(label) + bool(before) if label else len(printed.words)
        printed.words.insert(at, mark := word_in(area, REDACTED, printed, label))
        following = printed.words[at + 1 : at + 2]
        # A stop that follows the bar is part of the same word.
        if (
            following
            and following[0] in line
            and not following[0].text.strip(",.;:)")
            and not following[0].looks
        ):
            mark.text, mark.right = REDACTED + following[0].text, printed.words.pop(at + 1).right
