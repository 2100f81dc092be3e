"""Words as numbers, and how common each is in its language: the background against which a topic shows."""

from collections.abc import Sequence
from functools import cache, lru_cache
from unicodedata import category

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Floats = NDArray[np.float64]

# Words are hashed into this many slots, so memory does not grow with the crawl. Slot 0 means no word.
SLOTS = 2**20

_GOLDEN = 0x9E3779B1


def ids_of(text: str) -> Ids:
    """The slot of each run of letters, whatever its case."""
    return _hashed(_letters(text))[0]


def first_words(texts: Sequence[str], count: int, *, backwards: NDArray[np.bool_] | None = None) -> Ids:
    """A row for each text, filled up with zeros. `backwards` says which start at their last word."""
    letters = _letters("".join([text.replace("\n", " ") + "\n" for text in texts]))
    ids, starts = _hashed(letters)
    row = np.searchsorted(np.flatnonzero(letters == ord("\n")), starts)
    sizes = np.bincount(row, minlength=len(texts))
    place = np.arange(len(row)) - (sizes.cumsum() - sizes)[row]
    if backwards is not None:
        place = np.where(backwards[row], sizes[row] - 1 - place, place)
    rows, kept = np.zeros((len(texts), count), np.int64), place < count
    rows[row[kept], place[kept]] = ids[kept]
    return rows


def _letters(text: str) -> NDArray[np.uint16]:
    return np.frombuffer(f"  {text} ".replace("ß", "ss").encode("utf-16-le", "replace"), "<u2")


def _hashed(letters: NDArray[np.uint16]) -> tuple[Ids, Ids]:
    """A word's hash is a sum over its trigrams, which takes a fifth of the time of splitting the text."""
    codes = _codes().take(letters)
    is_letter = codes > 0
    # A last "s" is left out, so that "moons" is "moon" in the many languages that make plurals so.
    ends = np.flatnonzero(is_letter[3:] < is_letter[2:-1]) + 2
    codes[ends[letters[ends] == ord("s")]] = 0
    starts = np.flatnonzero(is_letter[2:] > is_letter[1:-1])
    # The shifts tell "was" from "saw", and a zero keeps out the word before.
    trigrams = codes[2:] * ((codes[1:-1] >> 1) * ((codes[:-2] >> 2) + 1) + _GOLDEN)
    sums = np.add.reduceat(trigrams, starts, dtype=np.uint32)
    return np.maximum(sums // (2**32 // SLOTS), 1).astype(np.int64), starts + 2


@cache
def _codes() -> NDArray[np.uint32]:
    """For each letter and accent a random odd number, which both its cases share. Zero for all else."""
    characters = map(chr, range(2**16))
    folded = np.array([ord(each.casefold()[0]) if category(each)[0] in "LM" else 0 for each in characters])
    codes = np.random.default_rng(0).integers(2**32, size=2**16, dtype=np.uint32) | 1
    codes[0] = 0
    return np.asarray(codes[folded], np.uint32)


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
    return np.bincount(first_words(list(listed), 1)[:, 0], list(listed.values()), SLOTS).astype(np.float64)
