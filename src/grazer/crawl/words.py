"""Words as numbers, and how common each is in its language: the background against which a topic shows."""

import re
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]

# Words are hashed into this many slots, so memory does not grow with the crawl. Slot 0 means no word.
SLOTS = 2**20

_OTHER_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]+")
_LETTERS = bytes(byte if byte > 127 or chr(byte).isalpha() else ord(" ") for byte in range(256))


def words_of(text: str) -> list[bytes]:
    """The runs of letters, in lower case. Splitting bytes is five times as fast as matching words."""
    plain = text if text.isascii() else _OTHER_PUNCTUATION.sub(" ", text)
    return plain.casefold().encode().translate(_LETTERS).split()


def ids_of(words: list[bytes]) -> Ids:
    hashes = np.fromiter(map(crc32, words), np.int64, len(words))
    return hashes % (SLOTS - 1) + 1


@lru_cache(maxsize=8)
def common_words(language: str) -> dict[str, float]:
    """Each word above one in a million with its frequency, commonest first. English stands in for a gap."""
    import wordfreq

    known = language in wordfreq.available_languages("small")
    listed = wordfreq.get_frequency_dict(language if known else "en", "small")
    return {word: frequency for word, frequency in listed.items() if word.isalpha()}


@lru_cache(maxsize=8)
def background(language: str) -> Floats:
    """The frequency of each slot's word in the language at large."""
    listed = common_words(language)
    return np.bincount(ids_of([word.encode() for word in listed]), list(listed.values()), SLOTS).astype(
        np.float64
    )
