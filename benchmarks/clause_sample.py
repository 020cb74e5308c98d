"""Prints a seeded sample of passages, each with the text above it, so that a reader can judge its citation.

python -m benchmarks.clause_sample FILE... [--seed N] [--size N] [--cache FOLDER]
"""

import argparse
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import closing
from itertools import chain, islice, zip_longest
from pathlib import Path

from infra.models.source import DEFAULT_EMBEDDER, ModelSource
from infra.models.window import load_window
from processors.parsing.parser import Parser
from processors.text.analysis import Window, analyse
from schemas.model.text import Chunk, ParsedText

# Deliberately cruder than the chunker's rules, so that the reader sees the candidates and not its choice.
_NUMBERED_LINE = re.compile(
    r"""^[ \t|]*(?:(?P<top>(?i:article|section|schedule|exhibit|annex|appendix)\s+\w[\w.]*|\d+\.\d[\d.]*)
        |\(?\w{1,4}[.)]\s)[^\n]{0,24}""",
    re.MULTILINE | re.VERBOSE,
)


def sample(
    documents: Mapping[str, ParsedText], window: Window, seed: int, size: int
) -> list[tuple[str, Chunk]]:
    """As many from each file as from any other, so that the longest does not decide the figure."""
    rng = random.Random(seed)
    piles = []
    for name, parsed in sorted(documents.items()):
        chunks = analyse(parsed, window, name).chunks
        piles.append([(name, chunk) for chunk in rng.sample(chunks, len(chunks))])
    drawn = islice(filter(None, chain.from_iterable(zip_longest(*piles))), size)
    return sorted(drawn, key=lambda pair: (pair[0], pair[1].start))


def shown(parsed: ParsedText, chunk: Chunk) -> Iterator[str]:
    above = list(_NUMBERED_LINE.finditer(parsed.text, 0, chunk.start))
    top = [line for line in above[:-4] if line["top"]][-1:]
    yield "above: " + " / ".join(" ".join(line[0].split()) for line in [*top, *above[-4:]])
    words = parsed.text[chunk.start : chunk.end]
    yield f"{parsed.text[max(0, chunk.start - 40) : chunk.start]!r} >> {words[:110]!r}"
    if inside := [" ".join(line[0].split()) for line in _NUMBERED_LINE.finditer(words) if line.start()]:
        yield "inside: " + " / ".join(inside[:6])


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("files", type=Path, nargs="+")
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--size", type=int, default=100)
    options.add_argument("--cache", type=Path, default=Path("~/.cache/privity"))
    given = options.parse_args()
    with closing(Parser()) as parser:
        documents = {path.name: parser.parse(path.read_bytes(), path.name) for path in given.files}
    window = load_window(ModelSource(DEFAULT_EMBEDDER, given.cache))
    for count, (name, chunk) in enumerate(sample(documents, window, given.seed, given.size), 1):
        print(f"{count}. {name[:16]} @{chunk.start}: clause {chunk.clause}, page {chunk.page}")
        print(*(f"   {line}" for line in shown(documents[name], chunk)), sep="\n")


if __name__ == "__main__":
    main()
