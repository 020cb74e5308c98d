"""Sets what one file may cost."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Limits:
    seconds: float = 600.0
    memory_bytes: int = 4 * 2**30
    # Left to choose among all encodings, the detector misreads Windows-1252 as its neighbours.
    encodings: tuple[str, ...] = ("utf_8", "utf_16", "cp1252", "cp932")
    # OCR is a thousand times slower than reading text, so a cap that fitted a long scan would let a
    # stuck parse run for hours. Instead each scanned page adds this much to `seconds`.
    seconds_per_scanned_page: float = 60.0
    # What the parser's process may not read, even where it lies among programs, as in /etc or /opt.
    secrets: tuple[Path, ...] = ()
