"""Makes a short sketch of a text, which tells whether another text may be an edited copy of it.

It is a SimHash of the words and word pairs: the share of bits in which two sketches differ follows the angle
between the two sets.
"""

import hashlib
import math
from itertools import pairwise

import numpy as np

from processors.text.language.note_marks import in_plain_characters
from processors.text.language.words import WORD

_BITS = 512
_MOST_CHARACTERS = 500_000
# A new file that is this alike to a vanished one is taken to be perhaps the same.
_LEAST_COSINE = 0.45


def sketch(text: str) -> str:
    words = WORD.findall(in_plain_characters(text[:_MOST_CHARACTERS]).lower())
    features = {*words, *map(" ".join, pairwise(words))}
    hashes = b"".join(hashlib.blake2b(feature.encode()).digest() for feature in features)
    ones = np.unpackbits(np.frombuffer(hashes, np.uint8)).reshape(-1, _BITS).sum(axis=0, dtype=np.uint32)
    return bytes(np.packbits(2 * ones > len(features))).hex()


def likeness(one: str | None, other: str | None) -> float:
    """Returns about 1 for the same text, and about 0.1 for two that have nothing to do with each other."""
    return math.cos(math.pi * (int(one, 16) ^ int(other, 16)).bit_count() / _BITS) if one and other else 0


def resembles(one: str, other: str) -> bool:
    return likeness(one, other) >= _LEAST_COSINE
