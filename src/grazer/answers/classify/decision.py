"""How much each view counts, and how scores become labels."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from grazer.answers.classify.kernel import Features, View, label_scores
from grazer.answers.classify.marks import Instance
from grazer.answers.classify.views import corpus_views, encoder_views, word_views
from grazer.answers.lexicon import Lexicon
from grazer.text.encoder import Encoder
from grazer.text.vectors import Vectors

Label = TypeVar("Label", bound=Hashable)

# Rounded from a fit to a part of SemEval-2010's training set; see docs/answers.md.
# fmt: off
PLAIN = {
    "path": 0.08, "between": 0.03, "links": 0.05, "verbs": 0.05, "governors": 0.04, "around": 0.15,
    "e1": 0.09, "e2": 0.04, "e1 letters": 0.03, "e2 letters": 0.03, "nominals": 0.04, "topic": 0.09,
    "corpus e1": 0.13, "corpus e2": 0.26, "corpus path": 0.02,
}
WITH_ENCODER = {
    "path": 0.05, "links": 0.05, "verbs": 0.05, "governors": 0.1, "corpus e1": 0.05, "corpus e2": 0.05,
    "encoder e1": 0.55, "encoder e2": 0.55, "encoder between": 0.25, "encoder path": 0.15,
    "encoder gist": 0.15,
}
# fmt: on

# F is highest when "yes" is said from half the attainable F on (Lipton, Elkan and Narayanaswamy, 2014),
# and accuracy when it is said from one half on. This lies between the two.
YES_THRESHOLD = 0.4
# Chances are divided by this power of a label's share, so that the commonest label does not take every doubt.
RARE_LABEL_BOOST = 0.3
# With fewer examples for each label, learning how the labels' scores bear on each other only adds noise.
MIN_STACKED = 50

_YES = frozenset({"true", "yes", "1", "y", "positive", "ja", "wahr"})


def views_of(instance: Instance, lexicon: Lexicon, encoder: Encoder | None) -> dict[str, View]:
    views: dict[str, View] = {**word_views(instance), **corpus_views(instance, lexicon)}
    return {**views, **encoder_views(instance, encoder)} if encoder else views


def decide(known: Features, labels: Sequence[Label], asked: Features) -> list[Label]:
    left_out, scores = label_scores(known, numbered(labels), asked)
    return choose(left_out, labels, scores)


def numbered(labels: Sequence[Label]) -> NDArray[np.intp]:
    """In the order of their first appearance."""
    numbers: dict[Label, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])


def choose(left_out: Vectors, labels: Sequence[Label], scores: Vectors) -> list[Label]:
    """A label for each row of `scores`. The examples' own scores show which labels are taken for which."""
    names, numbers = list(dict.fromkeys(labels)), numbered(labels)
    if len(names) == 2:
        scores = scores + np.array([(1 - 2 * YES_THRESHOLD) * (str(name).lower() in _YES) for name in names])
    elif len(names) > 2 and len(labels) >= MIN_STACKED * len(names):
        chances = LogisticRegression(C=3, max_iter=500).fit(left_out, numbers).predict_proba(scores)
        scores = chances / np.bincount(numbers) ** RARE_LABEL_BOOST
    return [names[number] for number in scores.argmax(axis=1)]
