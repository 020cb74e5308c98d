"""Times the reading of each file under a folder, without the sandbox, and sums the times by format.

python -m benchmarks.parsing FOLDER
"""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from benchmarks.support.timing import timed
from processors.parsing.dispatch import FileReader
from processors.parsing.limits import Limits

# A file that takes longer, as one that needs OCR does, is shown by itself.
_SLOW = 3


def main(folder: Path) -> None:
    reader, seconds = FileReader(Limits().encodings, lambda: None), Counter[str]()
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        read = partial(reader.read, path.read_bytes(), path.name)
        # The first run also loads the reader.
        best = min(timed(read) for _ in range(3))
        seconds[path.name if best > _SLOW else path.suffix] += best
    for kind, spent in sorted(seconds.items()):
        print(f"{kind}: {spent:.3f} s")
    print(f"all: {seconds.total():.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
