"""Provides a window that needs no model, and made-up contracts of any length."""

import random
import re
import textwrap
from collections.abc import Sequence

from processors.text.analysis import analyse
from schemas.model.text import Analysis, ParsedText

_WORDS = """supplier customer deliver services fees invoice notice period reasonable efforts records audit
    written consent damages claim breach remedy goods premises personnel data security law costs promptly
    maintain provide ensure within during material applicable the of and to any such all"""
_VOCABULARY = _WORDS.split()
_PAGE = 3000


class WordWindow:
    """Spends a token on each mark, CJK character and part of a word, as a real tokenizer does."""

    def __init__(self, size: int = 254) -> None:
        self.size = size

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(re.findall(r"[A-Za-z]{1,12}|\S", text)) for text in texts]


def read(text: str, **structure) -> Analysis:
    return analyse(ParsedText(text, **structure), WordWindow(), "scan0001.txt")


def cited(text: str, words: str) -> str | None:
    """Returns the number that a reader would be given for the words."""
    offset = text.index(words)
    [chunk] = [chunk for chunk in read(text).chunks if chunk.start <= offset < chunk.end]
    return next((number for start, number in reversed(chunk.clauses) if start <= offset), None)


def contract(pages: int, *, seed: int = 0, insert_at: int | None = None, wrap: bool = False) -> ParsedText:
    """Makes up a contract. `insert_at` adds a clause to it, and updates its numbers and references."""
    count = max(2, pages * 2 // 3)
    order = list(range(count))
    if insert_at is not None:
        order.insert(insert_at, -1)
    numbers = {clause: position + 1 for position, clause in enumerate(order)}
    paragraphs = ["SERVICES AGREEMENT", "This Agreement is made between Alder Ltd and Birch Inc."]
    for clause in order:
        paragraphs += _clause(random.Random(f"{seed} {clause}"), clause, numbers, count)
    text = "\n\n".join(textwrap.fill(paragraph, 78) if wrap else paragraph for paragraph in paragraphs)
    if wrap:
        lines = text.split("\n")
        sheets = ("\n".join(lines[at : at + 48]) for at in range(0, len(lines), 48))
        text = "".join(f"{sheet}\n\n{page}\n\f" for page, sheet in enumerate(sheets, 1))
    return ParsedText(text, page_starts=tuple(range(0, len(text), _PAGE)))


def _clause(rng: random.Random, clause: int, numbers: dict[int, int], count: int) -> list[str]:
    def words(fewest: int, most: int) -> str:
        phrase = " ".join(rng.choices(_VOCABULARY, k=rng.randint(fewest, most)))
        target = numbers[rng.randrange(count)]
        forms = (f"Section {target}.1", f"clause {target}", f"Sections {target}.1(a) and {target}.2")
        return f"{phrase} under {rng.choice(forms)}" if rng.random() < 0.3 else phrase

    def heading() -> str:
        return " ".join(rng.sample(_VOCABULARY[:22], 2)).title()

    number = numbers[clause]
    paragraphs = [f"{number}. {heading().upper()}"]
    for section in range(1, 2 if clause < 0 else rng.randint(4, 7)):
        prose = " ".join(f"The Supplier shall {words(10, 40)}." for _ in range(rng.choice((1, 2, 3, 9))))
        if clause >= 0 and rng.random() < 0.3:
            paragraphs.append(f"{number}.{section} {heading()}. {prose} The Customer must:")
            paragraphs += [f"({letter}) {words(8, 40)};" for letter in "abcdefghijk"[: rng.randint(2, 10)]]
        else:
            paragraphs.append(f"{number}.{section} {heading()}. {prose}")
    return paragraphs
