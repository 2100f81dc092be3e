"""An interpolated Kneser-Ney language model (Chen and Goodman, 1998), on NumPy."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grazer.text.normal import tokens

Ids = NDArray[np.int64]

ORDER = 3
# The estimate from the counts of counts is 0 or 1 on a tiny corpus, and either would break the model.
DISCOUNT_RANGE = (0.1, 0.95)

BOUNDARY, UNKNOWN = 0, 1
_SENTENCE_BREAK = re.compile(r"\n|[.!?]\s")


class Vocabulary:
    """The words that a model knows. All others are one word, `UNKNOWN`."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = sorted({word for text in texts for word in tokens(text)})
        self._ids = {word: id for id, word in enumerate(words, 2)}

    def __len__(self) -> int:
        return len(self._ids) + 2

    def encode(self, text: str, seen: set[str] | None = None) -> Ids:
        """The ids of a text's words, with a `BOUNDARY` after each sentence.

        With `seen`, a sentence counts only the first time. Copies would make the discounts far too small.
        """
        ids = []
        for sentence in _SENTENCE_BREAK.split(text):
            words = tokens(sentence)
            if seen is not None:
                if (written := " ".join(words)) in seen:
                    continue
                seen.add(written)
            if words:
                ids += [self._ids.get(word, UNKNOWN) for word in words]
                ids.append(BOUNDARY)
        return np.array(ids, np.int64)


@dataclass(frozen=True, slots=True)
class _Level:
    """The n-grams of one length, keyed by their context's index in the level below, and their last word."""

    keys: Ids
    kept: NDArray[np.float64]
    """Each n-gram's discounted share of its context."""
    left: NDArray[np.float64]
    """For each context, what is left for the shorter n-grams."""


class KneserNey:
    """A model over the ids below `size`. A sentence's first word has the boundary as its whole context."""

    def __init__(self, encoded: Sequence[Ids], size: int, order: int = ORDER) -> None:
        self._size = size
        self._levels: list[_Level] = []
        ids = np.concatenate([[BOUNDARY], *encoded]).astype(np.int64)
        grams, contexts = [], np.zeros(len(ids), np.int64)
        for length in range(1, order + 1):
            places = np.flatnonzero(contexts >= 0)
            keys, index = np.unique(contexts[places] * size + ids[places], return_inverse=True)
            at = np.full(len(ids), -1)
            at[places] = index
            grams.append((keys, at))
            contexts = _contexts(at, ids, length)
        for length, (keys, at) in enumerate(grams, 1):
            extended = grams[length][1] if length < order else np.full(len(ids), -1)
            # An n-gram counts once for each word seen before it, and fully where no longer one covers it.
            _, firsts = np.unique(extended, return_index=True)
            counted = np.r_[at[firsts[extended[firsts] >= 0]], at[1:][(extended[1:] < 0) & (at[1:] >= 0)]]
            shorter = len(grams[length - 2][0]) if length > 1 else 1
            self._levels.append(_level(keys, np.bincount(counted, minlength=len(keys)), size, shorter))

    def probabilities(self, encoded: Ids) -> NDArray[np.float64]:
        """The probability of each id, given those before it."""
        ids = np.r_[BOUNDARY, encoded]
        found = np.full(len(ids), 1 / self._size)
        contexts = np.zeros(len(ids), np.int64)
        for length, level in enumerate(self._levels, 1):
            if not len(level.keys):
                break
            keys, known = contexts * self._size + ids, contexts >= 0
            at = np.minimum(np.searchsorted(level.keys, keys), len(level.keys) - 1)
            seen = known & (level.keys[at] == keys)
            found = np.where(seen, level.kept[at], 0) + np.where(known, level.left[contexts], 1) * found
            contexts = _contexts(np.where(seen, at, -1), ids, length)
        return found[1:]

    def perplexity(self, encoded: Ids) -> float:
        """Infinite for a text without words."""
        return float(2 ** -np.log2(self.probabilities(encoded)).mean()) if len(encoded) else float("inf")


def _contexts(at: Ids, ids: Ids, length: int) -> Ids:
    """For each place, the n-gram that ends just before it; -1 if unknown, or from the sentence before."""
    usable = at if length == 1 else np.where(ids == BOUNDARY, -1, at)
    contexts: Ids = np.r_[-1, usable[:-1]]
    return contexts


def _level(keys: Ids, counts: Ids, size: int, contexts: int) -> _Level:
    once, twice = (counts == 1).sum(), (counts == 2).sum()
    discount = np.clip(once / max(1, once + 2 * twice), *DISCOUNT_RANGE)
    context = keys // size
    totals = np.maximum(np.bincount(context, counts, contexts), 1)
    kept = np.maximum(counts - discount, 0) / totals[context]
    return _Level(keys, kept, 1 - np.bincount(context, kept, contexts).astype(np.float64))
