"""The chance that a link leads to a relevant page: a logistic model that goes on learning as it crawls."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grazer.crawl.words import Floats


class Feature(NamedTuple):
    name: str
    centre: float
    scale: float
    weight: float
    """Log odds for each `scale` above the `centre`, before the crawl has learned anything."""


# Fitted by `benchmarks/link_model.py`. A crawl moves away from them within its first hundred pages.
PRIOR = (
    Feature("parents", 0.5, 0.71, 0.19),
    Feature("their mean relevance", 0.41, 0.25, 0.18),
    Feature("relevant parents", 0.42, 0.51, 0.08),
    Feature("links beside it", 3.79, 0.68, -0.34),
    Feature("how its siblings turned out", 0.46, 0.28, 0.08),
    Feature("words around it", 0.37, 0.13, 0.5),
    Feature("anchor in lower case", 0.4, 0.48, 0.2),
    Feature("name: specific to the topic", 0.0, 1.62, 1.1),
    Feature("name: on many pages", 1.43, 1.15, -0.48),
    Feature("name: on relevant pages", 0.38, 0.24, 0.09),
    Feature("name: like those of relevant pages", 0.01, 0.1, 0.15),
    Feature("name: length", 0.91, 0.28, 0.04),
    Feature("cue: next words", 0.01, 0.1, 0.05),
    Feature("cue: ending", 0.0, 0.05, 0.2),
)
# With the encoder, the name's meaning is added, and its words count for less.
PRIOR_WITH_MEANING = (
    *PRIOR,
    Feature("meaning: near relevant names", 0.2, 0.1, 1.1),
    Feature("meaning: in the topic's direction", 0.0, 0.1, 0.9),
)
USUAL_LOG_ODDS = -4.0
# How far, as a variance, a topic's own weights are expected to lie from the prior.
WEIGHT_VARIANCE = 0.08


def sigmoid(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -30, 30)))
    return chances


class LinkModel:
    """Bayesian logistic regression, updated with one Newton step for each link that was followed."""

    def __init__(self, prior: Sequence[Feature]) -> None:
        self._centres = np.array([feature.centre for feature in prior])
        self._scales = np.array([feature.scale for feature in prior])
        self._weights = np.array([*(feature.weight for feature in prior), USUAL_LOG_ODDS])
        self._covariance = np.diag([WEIGHT_VARIANCE] * len(prior) + [1.0])

    def log_odds(self, features: Floats) -> Floats:
        odds: Floats = (features - self._centres) @ (self._weights[:-1] / self._scales) + self._weights[-1]
        return odds

    def learn(self, features: Floats, chance: float, relevance: float) -> None:
        """Learn from a link that was given this chance, and led to a page of this relevance."""
        row = np.append((features - self._centres) / self._scales, 1.0)
        direction = self._covariance @ row
        # The floor keeps one confident mistake from throwing the weights far.
        curvature = max(chance * (1 - chance), 0.1)
        damping = 1 + curvature * row @ direction
        self._weights += direction * (relevance - chance) / damping
        self._covariance -= np.outer(direction, direction) * curvature / damping
