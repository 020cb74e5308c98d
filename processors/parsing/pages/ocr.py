"""Reads a page whose words are pictures, with the models in the rapidocr wheel."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise
from statistics import median
from typing import Any

import cv2
import numpy as np

from processors.parsing.pages.bars import add_marks
from processors.parsing.pages.geometry import Affine, Picture, Pixels, Rect, overlaps
from processors.parsing.pages.ink import Ink
from processors.parsing.pages.printed import Printed
from processors.parsing.pages.spans import MAX_WORD_GAP
from processors.parsing.pages.ticks import add_ticks
from processors.parsing.pages.words import Look, Word
from schemas.errors import UnavailableError

_CONFIDENT = 0.9
# The engine enlarges anything narrower.
_LEAST_SIDE = 736
_WHITE = (255, 255, 255)

Corners = list[tuple[float, float]]


@dataclass(frozen=True)
class _Line:
    text: str
    confidence: float
    # From the top left, clockwise, in pixels.
    corners: Corners
    # The corners of each character but the spaces.
    characters: list[Corners]

    @property
    def width(self) -> float:
        return math.dist(*self.corners[:2])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def read_scan(picture: Picture, scale: float) -> Printed | None:
    """Takes a page with `scale` pixels to a point, which may lie on its side or askew."""
    pixels, to_shares, lines = _turned_upright(picture.pixels)
    if not lines:
        return None
    widest = sorted(lines, key=lambda line: line.width)[-15:]
    skew = median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b, _, _ in (line.corners for line in widest))
    height, width = pixels.shape[:2]
    levelled = (
        Affine(e=-width / 2, f=-height / 2).then(Affine.turn(-skew)).then(Affine(e=width / 2, f=height / 2))
    )
    matrix = np.array(levelled).reshape(3, 2).T
    level = np.asarray(cv2.warpAffine(pixels, matrix, (width, height), borderValue=_WHITE), np.uint8)
    in_points = Affine(a=1 / scale, d=1 / scale)
    frame = levelled.then(in_points).inverse().then(to_shares)
    # A box hugs the ink, so its height says more about the letters in it than about their size.
    size = 0.8 * median(line.height for line in lines) / scale
    words = list(_words(lines, levelled.then(in_points), size, frame))
    ink = Ink(level, scale)
    rules = ink.rules(size)
    strikes, boxes = ink.strikes(rules, words), ink.boxes(size, words)
    if strikes or boxes:
        # A stroke runs the words around it together, and a box is read as a letter, so the rest is read again.
        for rect in (*strikes, *(box.grown(0.15 * size, 0.15 * size) for box in boxes)):
            Picture(level).within(Affine(a=scale / width, d=scale / height).rect(*rect))[:] = 255
        words = _with_struck(list(_words(_recognise(level), in_points, size, frame)), words, strikes)
    ink.mark_raised(words)
    printed = Printed(height / scale, frame, words, rules=rules)
    add_ticks(printed, boxes, lambda: picture)
    bars = ink.bars(size)
    beside = overlaps([bar.grown(2 * size, 0) for bar in bars], [word.middle_band for word in words])
    add_marks(printed, [bars[each] for each in beside])
    return printed


def _turned_upright(pixels: Pixels) -> tuple[Pixels, Affine, list[_Line]]:
    """Returns the pixels, the way from them to shares of the page as it was, and their lines."""
    best, best_score = (pixels, Affine(), list[_Line]()), 0.0
    for turns in (0, 1, 3, 2):
        turned = np.ascontiguousarray(np.rot90(pixels, turns))
        lines = _recognise(turned)
        # The engine also reads lines that run down the page, but then their order means nothing.
        level = (line for line in lines if line.width > line.height or len(line.text) < 3)
        score = sum(line.confidence * len(line.text) for line in level) / max(
            sum(len(e.text) for e in lines), 1
        )
        if score > best_score:
            centred = Affine(a=1 / turned.shape[1], d=1 / turned.shape[0], e=-0.5, f=-0.5)
            to_shares = centred.then(Affine.turn(turns * math.pi / 2)).then(Affine(e=0.5, f=0.5))
            best, best_score = (turned, to_shares, lines), score
        if score > _CONFIDENT or not (turns or lines):
            break
    return best


def _words(lines: list[_Line], to_points: Affine, size: float, frame: Affine) -> Iterator[Word]:
    for order, line in enumerate(lines):
        whole, *cells = (
            Rect.around([to_points.point(*e) for e in each]) for each in (line.corners, *line.characters)
        )
        texts, words, at = line.text.split(), [], 0
        count = sum(map(len, texts))
        for text in texts:
            if len(cells) == count:
                left, right = cells[at].left, cells[at + len(text) - 1].right
            else:
                left, right = (whole.left + whole.width * each / count for each in (at, at + len(text)))
            words.append(Word(text, left, right, whole.middle[1] + size / 3, size, frame, order))
            at += len(text)
        words[0].left, words[-1].right = whole.left, whole.right
        # The engine knows a character's place only roughly, and a space must not pass for a gap between cells.
        for before, word in pairwise(words):
            if word.left - before.right < 2 * MAX_WORD_GAP * size:
                middle = (before.right + word.left) / 2
                before.right, word.left = middle - 0.12 * size, middle + 0.12 * size
        yield from words


def _with_struck(words: list[Word], first_read: list[Word], strikes: list[Rect]) -> list[Word]:
    """Fills the gaps that the struck words left, so that their lines still run on."""
    crossed = overlaps(
        [strike.grown(0, -strike.height / 3) for strike in strikes], [w.rect for w in first_read]
    )
    for position, inside in crossed.items():
        strike, like = strikes[position], first_read[inside[0]]
        text = " ".join(first_read[each].text for each in inside)
        struck = Word(text, strike.left, strike.right, like.baseline, like.size, like.frame)
        struck.mark(Look.STRUCK)
        before = (at for at, word in enumerate(words) if _comes_before(word, struck))
        at = max(before, default=-1) + 1
        struck.order = words[at - 1].order if at else 0
        words.insert(at, struck)
    return words


def _comes_before(one: Word, other: Word) -> bool:
    rise = (other.baseline - one.baseline) / other.size
    return rise > 0.5 or (rise > -0.5 and one.left < other.left)


def _recognise(pixels: Pixels) -> list[_Line]:
    """Reads only the part that has ink, since the time goes with the area."""
    left, top, width, height = cv2.boundingRect((pixels[..., 1] < 200).astype(np.uint8))
    if not width:
        return []
    across, down = (max((_LEAST_SIDE - side) // 2, 32) for side in (width, height))
    rows, columns = (
        slice(max(top - down, 0), top + height + down),
        slice(max(left - across, 0), left + width + across),
    )
    result = _engine()(pixels[rows, columns], return_word_box=True, return_single_char_box=True)
    if not getattr(result, "txts", None):
        return []

    def moved(corners: Any) -> Corners:
        return [(float(x) + columns.start, float(y) + rows.start) for x, y in corners]

    characters = (
        result.word_results if len(result.word_results) == len(result.txts) else [()] * len(result.txts)
    )
    found = zip(result.txts, result.scores, result.boxes, characters, strict=True)
    return [
        _Line(text, confidence, moved(corners), [moved(each[2]) for each in inside if each[0].strip()])
        for text, confidence, corners, inside in found
        if text.strip()
    ]


@cache
def _engine() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    from rapidocr import RapidOCR

    # Given no paths, rapidocr downloads a model that it misses.
    models = [str(path) for path in (files("rapidocr") / "models").iterdir() if path.name.endswith(".onnx")]
    paths = {
        f"{step}.model_path": path
        for step in ("Det", "Cls", "Rec")
        for path in models
        if f"_{step.lower()}" in path.rpartition("/")[2]
    }
    if len(paths) < 3:
        raise UnavailableError("The OCR models are missing from the rapidocr package. Reinstall Privity.")
    # The classifier that turns single lines over also turns upright ones, which are then lost.
    settings = {"Global.use_cls": False, "Global.text_score": 0.3, "Global.log_level": "error"}
    # A batch is padded to its longest line.
    settings |= {"Rec.rec_batch_num": 1}
    return RapidOCR(params=paths | settings)
