"""How like the reference texts a page is, by the words that set each apart from their language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from grazer.crawl.words import SLOTS, Floats, Ids, background, ids_of
from grazer.pages.main_text import main_text
from grazer.records import Mark, Page
from grazer.text.language import language_of

# More of a text no longer changes what it is about, and only costs time.
MAX_CHARACTERS = 16_000
LANGUAGE_SAMPLE = 400
# Words above this frequency make up some 45% of prose in their own language, and under 10% in another.
FUNCTION_WORD = 1e-3
MIN_FUNCTION_WORDS = 0.25
CLEARLY_FOREIGN = 0.12
# With less running text than this, a page is a table or a list, and is judged by that.
MIN_PROSE = 500

# Words rarer than this are all equally telling: a misprint must not outweigh a technical term.
RARE = 3e-5
# The opening says what a text is about, so its words count once more, at this weight.
LEAD_WORDS = 300
LEAD_WEIGHT = 0.6
SALIENT_WORDS = 300

# The cosine of a text with its topic. A single reference is taken to be like the first; near-copies count
# as the second, or nothing but further copies would seem relevant.
USUAL_LIKENESS = 0.15
MAX_LIKENESS = 0.3
# A page is on the border of the topic at this share of the references' likeness to each other.
BORDER = 0.8
# How much of the off-topic centre is taken away (Rocchio), and how many empty pages it starts with.
CONTRAST = 0.8
DOUBTING_PAGES = 10.0


def topic_text(page: Page) -> str:
    """The title and the main text, or else all that is neither a menu nor a link."""
    text = main_text(page)
    if len(text) < MIN_PROSE and page.blocks:
        plain = (block for block in page.blocks if not block.marks & (Mark.FURNITURE | Mark.LINK))
        text = "\n".join(page.text[block.start : block.end] for block in plain)
    return f"{page.title}\n{text}"


@dataclass(frozen=True, slots=True)
class WordProfile:
    """The words of a text."""

    ids: Ids
    """Each distinct word, in order of id."""
    shares: Floats
    salient: Ids
    weights: Floats
    """Of the salient words, as a unit vector."""
    language: str


def profile_of(text: str, usual: str | None = None) -> WordProfile:
    """The text's language is only detected if it is clearly not the `usual` one, since that takes long."""
    text = text[:MAX_CHARACTERS]
    sequence = ids_of(text)
    distinct, counts = np.unique(sequence.astype(np.int32), return_counts=True)
    ids = distinct.astype(np.int64)
    # Any other usual language was guessed, maybe from a table with no prose, and is trusted less.
    language, share = usual or "en", CLEARLY_FOREIGN if usual == "en" else MIN_FUNCTION_WORDS
    if counts @ (background(language)[ids] > FUNCTION_WORD) < share * len(sequence):
        middle = max(0, len(text) - LANGUAGE_SAMPLE) // 2
        language = language_of(text[middle : middle + LANGUAGE_SAMPLE])
    expected = background(language)[ids] + RARE
    lead = np.bincount(np.searchsorted(ids, sequence[:LEAD_WORDS]), minlength=len(ids))
    weights = _salience(counts, expected) + LEAD_WEIGHT * _salience(lead, expected)
    top = np.argsort(-weights, kind="stable")[: min(SALIENT_WORDS, np.count_nonzero(weights))]
    return WordProfile(ids, counts / (len(sequence) + 500), ids[top], _unit(weights[top]), language)


def _salience(counts: Ids, expected: Floats) -> Floats:
    """A word counts by how often it occurs, and by how much oftener than in the language at large."""
    excess = np.log(np.maximum(counts / (counts.sum() + 100) / expected / np.e, 1))
    return _unit(excess * np.log1p(counts))


def _unit(weights: Floats) -> Floats:
    return weights / max(float(np.linalg.norm(weights)), 1e-12)


class Topic:
    """The centre of some reference texts, less the centre of the pages that were found to be off it."""

    def __init__(self, texts: Sequence[str] = ()) -> None:
        self.references: list[WordProfile] = []
        self._on, self._off = np.zeros((2, SLOTS), np.float32)
        self._off_pages = DOUBTING_PAGES
        self._overlap = 0.0
        """The dot product of the two sums."""
        self._border = 1.0
        self.add([profile_of(text) for text in texts])

    def add(self, profiles: Sequence[WordProfile]) -> None:
        for profile in profiles:
            self.references.append(profile)
            self._on[profile.salient] += profile.weights
            self._overlap += _dot(self._off, profile)
        languages = Counter(profile.language for profile in self.references)
        self.language = max(languages, key=languages.__getitem__, default="en")
        dots = np.array([_dot(self._on, profile) for profile in self.references])
        square = dots.sum()
        # Each reference's cosine with the sum of the others.
        likeness = np.maximum(dots - 1, 0) / np.sqrt(np.maximum(square - 2 * dots + 1, 1))
        usual = (likeness.sum() + USUAL_LIKENESS) / max(1, len(dots) + (len(dots) > 1))
        self._border = BORDER * min(usual, MAX_LIKENESS) * np.sqrt(max(square, 1))

    def contrast(self, profile: WordProfile, relevance: float) -> None:
        """Learn from a page, as far as it is off the topic, which words are not the topic's alone."""
        self._off[profile.salient] += (1 - relevance) * profile.weights
        self._off_pages += 1 - relevance
        self._overlap += (1 - relevance) * _dot(self._on, profile)

    def relevance(self, text: str | WordProfile) -> float:
        """From 0 to 1, with the border of the topic at 0.5."""
        profile = profile_of(text, self.language) if isinstance(text, str) else text
        likeness = _dot(self._on, profile)
        shared = CONTRAST * len(self.references) * _dot(self._off, profile) / self._off_pages
        border = max(self._border - CONTRAST * self._overlap / self._off_pages, self._border / 4)
        odds = (max(likeness - shared, likeness / 10) / border) ** 3
        return float(odds / (1 + odds))


def _dot(centre: NDArray[np.float32], profile: WordProfile) -> float:
    return float(centre[profile.salient] @ profile.weights)
