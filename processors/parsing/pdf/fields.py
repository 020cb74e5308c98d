"""Puts what was filled into a form beside its label, however late the page draws it."""

from processors.parsing.appearance.symbols import TICKED, UNTICKED
from processors.parsing.pages.geometry import Rect, overlaps
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.ticks import drop_frame, word_in
from processors.parsing.pages.words import Word

# In ems.
_LETTER_WIDTH = 0.5


def add_values(printed: Printed, values: list[tuple[Rect, str]], insets: list[Rect]) -> list[Word]:
    """Takes the values of live fields, and the places of printed ones. Returns the words that it adds."""
    if not (values or insets):
        return []
    inside = (
        overlaps([word.rect.grown(-0.5, -0.3 * word.size) for word in printed.words], insets)
        if insets
        else {}
    )
    labels = [word for at, word in enumerate(printed.words) if at not in inside and word.text.strip("_.")]
    # Some programs draw every line of a page as a drawing of its own.
    if len(inside) < 4 * len(labels):
        label_of = {each: _label(insets[each], labels) for (each, *_) in inside.values()}
        for position, (each, *_) in inside.items():
            if label := label_of[each]:
                printed.words[position].order = label.order + 0.5
    added = []
    for rect, value in values:
        word = word_in(rect, " ".join(value.split()), printed, _label(rect, labels))
        if value in (TICKED, UNTICKED):
            # The page may have a box of its own under the live one.
            printed.words = [w for w in printed.words if len(w.text) > 1 or not rect.holds(*w.rect.middle)]
            drop_frame(printed, rect)
        else:
            word.right = min(word.right, word.left + _LETTER_WIDTH * word.size * len(word.text))
        added.append(word)
    printed.words += added
    return added


def seat_on_blanks(printed: Printed) -> None:
    """Puts what was typed a little above or across a ruled blank on the line of the label before it."""
    blanks = [rule for rule in printed.rules if 4 * rule.height < rule.width < printed.height / 2]
    reaches = [Rect(blank.left - 15, blank.top - 9, blank.right, blank.bottom + 6) for blank in blanks]
    feet = [
        Rect(word.left, word.baseline - 0.1, word.right, word.baseline) for word in printed.words if blanks
    ]
    for position, near in overlaps(reaches, feet).items():
        blank, words = blanks[position], [printed.words[each] for each in near]
        values = [word for word in words if blank.left - 1 < word.left and word.right < blank.right + 1]
        before = (
            e
            for e in words
            if e.right < blank.left + 1 and -0.05 < (blank.middle[1] - e.baseline) / e.size < 0.3
        )
        label = max(before, key=lambda word: word.right, default=None)
        # A stroke through words is no longer than they are.
        if (
            label
            and values
            and blank.width - max(e.right for e in values) + min(e.left for e in values) > 0.7 * label.size
        ):
            for word in (each for each in values if abs(each.baseline - label.baseline) < 0.7 * label.size):
                word.baseline, word.order = label.baseline, label.order + 0.5


def _label(rect: Rect, words: list[Word]) -> Word | None:
    def distance(word: Word) -> float:
        y = word.baseline - 0.3 * word.size
        return max(rect.left - word.right, word.left - rect.right, 0) + 30 * max(
            rect.top - y, 2 * (y - rect.bottom), 0
        )

    near = [word for word in words if rect.top - 2 * word.size < word.baseline < rect.bottom + 2 * word.size]
    return min(near, key=distance, default=None)


def drop_filled_blanks(printed: Printed) -> None:
    """Drops the underscores that a value was typed over, so that it takes their place in the sentence."""
    blanks = [word for word in printed.words if "___" in word.text and word.glyphs]
    others = [word for word in printed.words if "___" not in word.text] if blanks else []
    for position, over in overlaps(
        [blank.rect.grown(-2, -2) for blank in blanks], [w.rect for w in others]
    ).items():
        blank = blanks[position]
        start, end = blank.text.index("_"), blank.text.rindex("_") + 1
        if blank.text[start:end].strip("_/"):
            continue
        step = (blank.right - blank.left) / len(blank.text)
        values = sorted((others[each] for each in over), key=lambda word: word.left)
        parts = [_part(blank, 0, start, step), *values, _part(blank, end, len(blank.text), step)]
        # The blank was wider than its value, and the gap must not pass for one between two cells.
        values[0].left, values[-1].right = min(values[0].left, parts[0].right + 1), parts[-1].left
        for word in values:
            word.baseline, word.order = blank.baseline, blank.order
        printed.words = [word for word in printed.words if word not in values]
        at = printed.words.index(blank)
        if parts[-1].text and not parts[-1].text.strip(",.;:)") and not values[-1].looks:
            values[-1].text += parts.pop().text
        printed.words[at : at + 1] = [part for part in parts if part.text]


def _part(word: Word, start: int, end: int, step: float) -> Word:
    left, right = word.left + start * step, word.left + end * step
    part = Word(
        word.text[start:end], left, right, word.baseline, word.size, word.frame, word.order, word.bold
    )
    part.looks = word.looks and word.looks[start:end]
    return part
