"""MinHash sketches, which tell how much wording two texts share without keeping the texts."""

from collections.abc import Iterator
from hashlib import shake_128
from zlib import crc32

import numpy as np

from grazer.text.normal import tokens

SHINGLE_WORDS = 5
# With these, a pair that shares 80% of its shingles has a band in common 9,996 times in 10,000.
BANDS = 20
BAND_HASHES = 5

_HASHES = BANDS * BAND_HASHES
_FACTORS = np.frombuffer(shake_128(b"minhash").digest(8 * (_HASHES + 1)), "<u8") | np.uint64(1)
_CHUNK = 4096


def sketch(text: str) -> bytes:
    words = np.array([crc32(word.encode()) for word in tokens(text)] or [0], np.uint64)
    count = max(1, len(words) - SHINGLE_WORDS + 1)
    shingles = np.zeros(count, np.uint64)
    for offset in range(min(SHINGLE_WORDS, len(words))):
        shingles = (shingles + words[offset : offset + count]) * _FACTORS[0]
    chunks = (np.outer(_FACTORS[1:], shingles[start : start + _CHUNK]) for start in range(0, count, _CHUNK))
    least = np.min([chunk.min(axis=1) for chunk in chunks], axis=0)
    return bytes((least >> np.uint64(32)).astype("<u4").tobytes())


def resemblance(one: bytes, other: bytes) -> float:
    """An estimate of the share of their shingles that two texts have in common (Jaccard's index)."""
    return float(np.mean(np.frombuffer(one, "<u4") == np.frombuffer(other, "<u4")))


def bands(sketch: bytes) -> Iterator[bytes]:
    """Keys under which similar sketches meet."""
    size = len(sketch) // BANDS
    return (sketch[start : start + size] for start in range(0, len(sketch), size))
