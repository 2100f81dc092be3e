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

_WORD = re.compile(r"[^\W\d_]{2,}")


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def ids_of(words: list[str]) -> Ids:
    hashes = np.fromiter(map(crc32, " ".join(words).encode().split()), np.int64, len(words))
    return hashes % (SLOTS - 1) + 1


@lru_cache(maxsize=8)
def common_words(language: str) -> dict[str, float]:
    """Each word above one in a million with its frequency, commonest first. English stands in for a gap."""
    import wordfreq

    known = language in wordfreq.available_languages("small")
    listed = wordfreq.get_frequency_dict(language if known else "en", "small")
    return {word: frequency for word, frequency in listed.items() if _WORD.fullmatch(word)}


@lru_cache(maxsize=8)
def background(language: str) -> Floats:
    """The frequency of each slot's word in the language at large."""
    listed = common_words(language)
    return np.bincount(ids_of(list(listed)), list(listed.values()), SLOTS).astype(np.float64)
