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
    Feature("parents", 0.5, 0.72, 0.1),
    Feature("their mean relevance", 0.43, 0.27, 0.3),
    Feature("links beside it", 3.75, 0.64, -0.4),
    Feature("how its siblings turned out", 0.48, 0.3, 0.25),
    Feature("words around it", 0.38, 0.13, 0.36),
    Feature("anchor in lower case", 0.28, 0.43, 0.44),
    Feature("name: specific to the topic", 0.02, 1.62, 1.24),
    Feature("name: on many pages", 1.46, 1.17, -0.43),
    Feature("name: like those of relevant pages", 0.01, 0.06, 0.13),
    Feature("name: length", 0.91, 0.29, 0.31),
    Feature("name: its ending", 0.0, 0.05, 0.32),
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
    chances: Floats = 1 / (1 + np.exp(np.minimum(-log_odds, 30)))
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
