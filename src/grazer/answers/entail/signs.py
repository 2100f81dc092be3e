"""Aligns a hypothesis with a text, word by word, and measures what agrees and what does not."""

from collections import defaultdict
from itertools import pairwise
from math import log, log1p
from statistics import fmean

import numpy as np

from grazer.answers.entail.reading import Reading
from grazer.answers.lexicon import Lexicon
from grazer.answers.words import form_likeness
from grazer.text.encoder import Encoder
from grazer.text.vectors import Vectors

# Words that look this much alike are taken for the same word.
MIN_LIKENESS = 0.6
# Words more edges apart than this have nothing to do with each other.
MAX_EDGES = 5

_OPPOSITE_ROLES = {"subj": "obj", "obj": "subj"}


class Alignment:
    def __init__(self, text: Reading, hypothesis: Reading) -> None:
        self.text, self.hypothesis = text, hypothesis
        forms = list(zip(text.stems, text.written, strict=True))
        likeness = np.array(
            [
                [max(form_likeness(stem, a), form_likeness(written, b)) for a, b in forms]
                for stem, written in zip(hypothesis.stems, hypothesis.written, strict=True)
            ]
        )
        self.held = likeness.max(axis=1)
        """For each word of the hypothesis, how far the text has it."""
        self.places = [np.flatnonzero(row >= MIN_LIKENESS).tolist() for row in likeness]
        """For each word of the hypothesis, where the text has it."""
        self.missing = hypothesis.content & (self.held < MIN_LIKENESS)
        self.shared: list[int] = np.flatnonzero(hypothesis.content & ~self.missing).tolist()
        self.extra = text.content & (likeness.max(axis=0) < MIN_LIKENESS)

    def stand_ins(self, text: Vectors, hypothesis: Vectors) -> Vectors:
        """For each missing word, its cosine with the nearest of the words that the text has instead."""
        offered = text[self.extra if self.extra.any() else self.text.content]
        nearest: Vectors = (hypothesis[self.missing] @ offered.T).max(axis=1, initial=0)
        return nearest


def plain_signs(alignment: Alignment, lexicon: Lexicon) -> dict[str, float]:
    text, hypothesis, missing = alignment.text, alignment.hypothesis, alignment.missing
    stand_ins = alignment.stand_ins(lexicon.vectors(text.lemmas), lexicon.vectors(hypothesis.lemmas))
    covered = np.ones(len(missing))
    covered[missing] = stand_ins
    content = hypothesis.content
    return {
        "cover": float(covered[content].mean()),
        "information": float(
            np.average(alignment.held[content], weights=lexicon.rarities(hypothesis.lemmas)[content])
        ),
        "stand_ins": float(stand_ins.mean()) if missing.any() else 1,
        "extra": log1p(alignment.extra.sum()),
        "names": min(2, (missing & (hypothesis.pos == "PROPN")).sum()),
        "numbers": (missing & (hypothesis.pos == "NUM")).any(),
        "negation": text.negated != hypothesis.negated,
        "doubt": any(
            text.doubtful[alignment.places[word]].all() and not hypothesis.doubtful[word]
            for word in alignment.shared
        ),
        "hedged": text.doubtful.any() and not hypothesis.doubtful.any(),
        "roles": _same_roles(text, hypothesis),
        "swapped": _swapped(text, hypothesis),
        "spread": _spread(alignment),
        "distance": _distance(alignment),
    }


def encoder_signs(alignment: Alignment, encoder: Encoder) -> dict[str, float]:
    text, hypothesis = encoder.words(alignment.text.words), encoder.words(alignment.hypothesis.words)
    stand_ins = alignment.stand_ins(text.last, hypothesis.last)
    places = [alignment.places[word][0] for word in alignment.shared] or [0, len(alignment.text.words)]
    stretch = alignment.text.words[min(places) : max(places) + 1]
    return {
        "meaning": float(text.whole @ hypothesis.whole),
        "stretch": float(encoder.text(" ".join(stretch)) @ hypothesis.whole)
        if passage_share(alignment)
        else 0,
        "echo": float((hypothesis.last[alignment.hypothesis.spoken] @ text.last.T).max(axis=1).mean()),
        "synonyms": float(stand_ins.mean()) if len(stand_ins) else 1,
    }


def passage_share(alignment: Alignment) -> float:
    """0 for a text that words one statement differently, 1 for one that says much besides."""
    return float(np.interp(alignment.extra.sum(), (2, 5), (0, 1)))


def _same_roles(text: Reading, hypothesis: Reading) -> float:
    """The share of the shared words that hang on their heads by the same label."""
    roles = {(text.stems[token], label) for _, label, token in text.edges}
    known = {stem for stem, _ in roles}
    own = {(hypothesis.stems[token], label) for _, label, token in hypothesis.edges}
    return fmean([role in roles for role in own if role[0] in known] or [0.5])


def _swapped(text: Reading, hypothesis: Reading) -> bool:
    """Whether a verb's subject in the one is its object in the other."""
    stated = {(text.stems[head], label, text.stems[token]) for head, label, token in text.edges}
    claimed = [
        (hypothesis.stems[head], label, hypothesis.stems[token]) for head, label, token in hypothesis.edges
    ]
    return any(
        (verb, _OPPOSITE_ROLES.get(label), noun) in stated and (verb, label, noun) not in stated
        for verb, label, noun in claimed
    )


def _spread(alignment: Alignment) -> float:
    """How much further apart the shared words stand in the text, as a log ratio."""
    places = alignment.places
    ratios = [
        log((1 + min(abs(a - b) for a in places[left] for b in places[right])) / (1 + right - left))
        for left, right in pairwise(alignment.shared)
    ]
    return fmean(ratios or [0])


def _distance(alignment: Alignment) -> float:
    """From 0 to 1: how far apart in the text's graph are the words that the hypothesis joins."""
    neighbours = defaultdict(set)
    for head, _, token in alignment.text.edges:
        neighbours[head].add(token)
        neighbours[token].add(head)

    def detour(head: int, token: int) -> float:
        reached, steps = set(alignment.places[head]), 0
        while steps < MAX_EDGES and reached.isdisjoint(alignment.places[token]):
            reached = reached.union(*(neighbours[each] for each in reached))
            steps += 1
        return max(steps - 1, 0) / (MAX_EDGES - 1)

    places = alignment.places
    return fmean(
        [detour(h, t) for h, _, t in alignment.hypothesis.edges if places[h] and places[t]] or [0.25]
    )
