"""Measures parsing and chunking: growth with length, what an inserted clause re-embeds, and speed.

python -m benchmarks.chunking [FOLDER] [--cache FOLDER]
"""

import argparse
import statistics
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from infra.models.source import DEFAULT_EMBEDDER, ModelSource
from infra.models.window import load_window
from processors.parsing.parser import Parser
from processors.text.analysis import Window, analyse
from tests.unit.processors.text.drafting import contract


class RoughWindow:
    """Counts no tokens, so that the figures are the chunker's own."""

    size = 254

    def count(self, texts: Sequence[str]) -> list[int]:
        return [len(text) // 5 for text in texts]


def seconds(parser: Parser, window: Window, text: str) -> float:
    """The least processor time of three runs, since other work on the machine only ever adds to it."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        analyse(parser.parse_text(text, "a.txt"), window, "a.txt")
        runs.append(time.process_time() - began)
    return min(runs)


def growth(parser: Parser, window: Window) -> None:
    prose = contract(30).text
    shapes = {
        "contract": (prose, contract(300).text),
        "hard-wrapped": (contract(30, wrap=True).text, contract(300, wrap=True).text),
        "one line": (prose.replace("\n", " "), contract(300).text.replace("\n", " ")),
        "no spaces": ("x" * 100_000, "x" * 1_000_000),
        "CJK": ("契約は有効とする。" * 10_000, "契約は有効とする。" * 100_000),
    }
    for name, (short, long) in shapes.items():
        brief, lengthy = seconds(parser, window, short), seconds(parser, window, long)
        times = lengthy / brief * 10 * len(short) / len(long)
        print(
            f"{name}: ten times the length takes {times:.1f} times as long; {len(long) / lengthy / 1e6:.2f} MB/s"
        )


def insertion(window: Window) -> None:
    changed = []
    for seed in range(10):
        before, after = (
            {chunk.embedded_text for chunk in analyse(parsed, window, "a.txt").chunks}
            for parsed in (contract(100, seed=seed, insert_at=at, wrap=seed % 2 == 1) for at in (None, seed))
        )
        changed.append(len(after - before))
    print(f"chunks to embed after inserting a clause, in ten contracts of 100 pages: {changed}")


def corpus(parser: Parser, window: Window, folder: Path) -> None:
    characters, spent, numbered = 0, 0.0, 0
    sizes: list[int] = []
    for path in sorted(folder.rglob("*.txt")):
        text = path.read_text()
        began = time.process_time()
        chunks = analyse(parser.parse_text(text, path.name), window, path.name).chunks
        spent += time.process_time() - began
        characters += len(text)
        sizes += (chunk.end - chunk.start for chunk in chunks)
        numbered += sum(chunk.clause is not None for chunk in chunks)
    print(f"{characters / 1e6:.1f} million characters at {characters / spent / 1e6:.2f} MB/s")
    print(
        f"{len(sizes)} chunks, median {statistics.median(sizes):.0f}, {numbered / len(sizes):.0%} with a clause"
    )


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("folder", type=Path, nargs="?", help="measure the text files under it instead")
    options.add_argument("--cache", type=Path, help="count tokens with the default embedder, kept here")
    given = options.parse_args()
    window: Window = load_window(ModelSource(DEFAULT_EMBEDDER, given.cache)) if given.cache else RoughWindow()
    with closing(Parser()) as parser:
        if given.folder:
            corpus(parser, window, given.folder)
        else:
            growth(parser, window)
            insertion(window)


if __name__ == "__main__":
    main()
