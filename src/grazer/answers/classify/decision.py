"""How much each view counts, and how scores become labels."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

from grazer.answers.classify.kernel import Features, View, label_scores
from grazer.answers.classify.marks import Instance
from grazer.answers.classify.views import corpus_views, encoder_views, word_views
from grazer.answers.lexicon import Lexicon
from grazer.text.encoder import Encoder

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
    "encoder e1": 0.55, "encoder e2": 0.55, "encoder between": 0.25, "encoder path": 0.15, "encoder gist": 0.15,
}
# fmt: on

# F is highest when "yes" is said from half the attainable F on (Lipton, Elkan and Narayanaswamy, 2014),
# and accuracy when it is said from one half on. This lies between the two.
YES_THRESHOLD = 0.4
# Chances are divided by this power of a label's share, so that the commonest label does not take every doubt.
RARE_LABEL_BOOST = 0.3
_YES = frozenset({"true", "yes", "1", "y", "positive", "ja", "wahr"})


def views_of(instance: Instance, lexicon: Lexicon, encoder: Encoder | None) -> dict[str, View]:
    views: dict[str, View] = {**word_views(instance), **corpus_views(instance, lexicon)}
    return {**views, **encoder_views(instance, encoder)} if encoder else views


def decide(known: Features, labels: Sequence[Label], asked: Features) -> list[Label]:
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    coded = np.array([numbers[label] for label in labels])
    scores = label_scores(known, coded, asked)
    if len(numbers) == 2:
        scores += [(1 - 2 * YES_THRESHOLD) * (str(label).lower() in _YES) for label in numbers]
    else:
        scores /= np.bincount(coded) ** RARE_LABEL_BOOST
    names = list(numbers)
    return [names[number] for number in scores.argmax(axis=1)]
