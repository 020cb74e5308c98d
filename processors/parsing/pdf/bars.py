"""Marks where words were properly removed, or the sentence around their bar would close up."""

from processors.parsing.appearance.unseen import REDACTED
from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.ticks import word_in

# In points. A bar is about as high as a line.
_LOWEST, _HIGHEST = 6, 22


def add_bars(printed: Printed, dark: list[Rect]) -> None:
    """Takes the areas that are painted black. A bar has no words on it, and stands on a line beside some."""
    bars = [each for each in dark if _LOWEST < each.height < _HIGHEST and each.width > 1.5 * each.height]
    words = list(printed.words)
    bands = [word.middle_band.grown(-1, 0) for word in words] if bars else []
    written_on, on_dark = overlaps(bars, bands), overlaps(bands, dark)
    for position, near in overlaps([bar.grown(bar.height, 0) for bar in bars], bands).items():
        if position not in written_on and not any(each in on_dark for each in near):
            printed.words.append(word_in(bars[position], REDACTED, printed, words[near[0]]))
