"""Words by their form: stems, and how alike two of them look."""

from functools import cache, lru_cache
from threading import Lock

import Stemmer
from rapidfuzz.distance import OSA, Prefix

# Shorter parts turn up inside other words by chance.
MIN_PART = 4
# Below this length, a word with one letter changed is usually another word.
MIN_MISSPELT = 6

_LOCK = Lock()  # A stemmer holds state.


@lru_cache(maxsize=200_000)
def stem(word: str, language: str) -> str:
    """The Snowball stem of a folded word; the word itself in a language that has no stemmer."""
    stemmer = _stemmer(language)
    with _LOCK:
        return str(stemmer.stemWord(word)) if stemmer else word


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(language)
    except KeyError:
        return None


def form_likeness(a: str, b: str) -> float:
    """From 0 to 1, for two stems: the same, misspelt, part of a compound, or of one family."""
    if a == b:
        return 1.0
    short, long = (a, b) if len(a) <= len(b) else (b, a)
    if len(short) < MIN_PART or not short.isalpha():
        return 0.0
    if len(short) >= MIN_MISSPELT and OSA.distance(a, b, score_cutoff=1) <= 1:
        return 0.8
    if short in long:
        return 0.4 + 0.5 * len(short) / len(long)
    if a[:MIN_PART] == b[:MIN_PART]:
        return 0.8 * Prefix.similarity(a, b) / len(long)
    return 0.0
