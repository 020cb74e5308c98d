"""How often `publish` takes an edited contract for the one that vanished, and another contract for it too.

python -m benchmarks.resemblance FOLDER
"""

import itertools
import random
import sys
from pathlib import Path
from statistics import fmean

from benchmarks.support.corpus import texts
from processors.text.language.sketch import resembles, sketch


def edited(text: str, others: list[str], share: float, rng: random.Random) -> str:
    """Replaces that share of its sentences with another contract's."""
    foreign = rng.choice(others).split(". ")
    return ". ".join(rng.choice(foreign) if rng.random() < share else each for each in text.split(". "))


def main(folder: Path) -> None:
    documents, rng = texts(folder), random.Random(0)
    sketches, everything = {name: sketch(text) for name, text in documents.items()}, list(documents.values())
    for share in (0.1, 0.3, 0.5):
        caught = fmean(
            resembles(sketches[n], sketch(edited(t, everything, share, rng))) for n, t in documents.items()
        )
        print(f"{share:.0%} of the sentences replaced: {caught:.1%} recognised")
    for subset, names in itertools.groupby(sketches, lambda name: name.partition("/")[0]):
        alike = fmean(resembles(sketches[a], sketches[b]) for a, b in itertools.combinations(names, 2))
        print(f"two different documents of {subset}: {alike:.1%} taken for each other")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
