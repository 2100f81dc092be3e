"""What the pages so far have shown about each word, and so about a link that has the word in its name."""

import numpy as np

from grazer.crawl.topic import RARE, WordProfile
from grazer.crawl.words import SLOTS, Floats, Ids, background

# The frequency at which the background's lists end.
UNLISTED = 1e-6
# What a word or an ending is taken to mean before it has been seen.
USUAL_RELEVANCE = 0.2


class WordStats:
    def __init__(self, language: str) -> None:
        # One row for each word, so that all that is known of it is in one line of the processor's cache.
        columns = np.zeros((SLOTS, 8), np.float32).T
        self._background = columns[0]
        self._background[:] = background(language)
        # Sums over pages: of a word's share in the relevant ones, of its weight, and of that times relevance.
        self._share, self._weight, self._relevant_weight, self._pages = columns[1:5]
        self._relevant_pages = 0.0
        # Sums over the links that were followed and had the word in their name.
        self._named, self._named_relevance = columns[5:7]
        # Likewise for the ending of a link's name.
        self._ended, self._ended_surprise = np.zeros((SLOTS, 2), np.float32).T

    def note_text(self, profile: WordProfile, relevance: float) -> None:
        self._share[profile.ids] += relevance**2 * profile.shares
        self._relevant_pages += relevance**2
        self._pages[profile.ids] += 1
        self._weight[profile.salient] += profile.weights
        self._relevant_weight[profile.salient] += relevance * profile.weights

    def note_link(self, name: Ids, ending: int, relevance: float, usual: float) -> None:
        weights = self.weights(name)
        self._named[name] += weights
        self._named_relevance[name] += weights * relevance**2
        self._ended[ending] += 1
        self._ended_surprise[ending] += relevance - usual

    def weights(self, names: Ids) -> Floats:
        """How much each word of a name says, summing to 1. Stopwords say next to nothing."""
        rarity = np.maximum(np.log(1e-3 / (self._background[names] + RARE)), 0.05) * (names > 0)
        weights: Floats = rarity / np.maximum(rarity.sum(axis=-1, keepdims=True), 1e-9)
        return weights

    def specificity(self, ids: Ids) -> Floats:
        """The log of how much commoner a word is on relevant pages than in the language at large."""
        share = self._share[ids] / max(self._relevant_pages, 1.0)
        ratio: Floats = np.log((share + UNLISTED) / (self._background[ids] + UNLISTED))
        return ratio

    def spread(self, ids: Ids) -> Floats:
        """The log of how many pages have the word. One that is everywhere names nothing in particular."""
        spread: Floats = np.log(self._pages[ids] + 0.5, dtype=np.float64)
        return spread

    def company(self, ids: Ids) -> Floats:
        """The mean relevance of the pages on which the word stands out."""
        prior = 0.02
        mean = (self._relevant_weight[ids] + prior * USUAL_RELEVANCE) / (self._weight[ids] + prior)
        return np.asarray(mean, np.float64)

    def named(self, ids: Ids) -> Floats:
        """Whether links named with the word have led to relevant pages."""
        named: Floats = np.sqrt(self._named_relevance[ids] / (self._named[ids] + 0.5), dtype=np.float64)
        return named

    def ending(self, ids: Ids) -> Floats:
        """How much better than usual the links whose names have this ending have turned out."""
        return np.asarray(self._ended_surprise[ids] / (self._ended[ids] + 2), np.float64)
