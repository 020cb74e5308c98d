"""Holds positioned text. Distances are in points from the top left corner, with the text upright."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

# A number as wide as its indent touches its clause: "14.12.4The". A quantity such as "2.5mm" is left alone.
_TOUCHING_NUMBER = re.compile(
    r"\d+(?:\.\d+){2,}\.?(?=[A-Za-z]{2}|A\s|[“\"\[])"
    r"|\d+\.\d+\.?(?=[A-Z][a-z]{2}|[“\"])|\([a-z]{1,5}\)(?=[A-Za-z]{2})"
)


@dataclass(slots=True)
class Span:
    """Holds words on one baseline with at most a space between them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    # Where it comes in the order that the page was drawn in.
    order: int = 0


class Line:
    """Holds the spans on one baseline, from left to right."""

    __slots__ = ("baseline", "bold", "left", "right", "size", "spans", "text")

    def __init__(self, spans: list[Span]) -> None:
        self.spans = sorted(spans, key=lambda span: span.left)
        longest = max(self.spans, key=lambda span: len(span.text))
        self.text, self.left, self.right = self.spans[0].text, self.spans[0].left, self.spans[0].right
        for span in self.spans[1:]:
            touching = abs(span.left - self.right) < 0.08 * span.size
            self.text += span.text if touching else f" {span.text}"
            self.right = max(self.right, span.right)
        if number := _TOUCHING_NUMBER.match(self.text):
            self.text = f"{number[0]} {self.text[number.end() :]}"
        self.baseline, self.size, self.bold = longest.baseline, longest.size, longest.bold


@dataclass(slots=True)
class Page:
    height: float
    spans: list[Span]
    # Text at an angle to the rest: watermarks, stamps in the margin, turned table headers.
    slanted: list[str] = field(default_factory=list)


def group_lines(spans: Iterable[Span]) -> list[Line]:
    rows: list[list[Span]] = []
    anchor = None
    for span in sorted(spans, key=lambda span: span.baseline):
        if anchor and span.baseline - anchor.baseline <= 0.5 * min(
            max(span.size, anchor.size), 1.5 * anchor.size
        ):
            rows[-1].append(span)
            anchor = span if span.size > 1.1 * anchor.size else anchor
        else:
            rows.append([span])
            anchor = span
    return [Line(row) for row in rows]
