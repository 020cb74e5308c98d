"""What one file may cost."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    seconds: float = 600.0
    memory_bytes: int = 4 * 2**30
    # Left to choose among all encodings, the detector misreads Windows-1252 as its neighbours.
    encodings: tuple[str, ...] = ("utf_8", "utf_16", "cp1252", "cp932")
    # OCR is a thousand times slower than reading text, so a cap that fitted a long scan would let a
    # stuck parse run for hours. Instead each scanned page adds this much to `seconds`.
    seconds_per_scanned_page: float = 60.0
