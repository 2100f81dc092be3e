"""From signs to a score. Rewordings and long passages go wrong in different ways, so each has its weights."""

from collections.abc import Mapping
from dataclasses import dataclass

from scipy.special import expit

from grazer.answers.entail.reading import Reading
from grazer.answers.entail.signs import Alignment, encoder_signs, passage_share, plain_signs
from grazer.answers.lexicon import Lexicon
from grazer.text.encoder import Encoder


@dataclass(frozen=True, slots=True)
class Weights:
    """In log odds, by the name of the sign."""

    rewording: Mapping[str, float]
    passage: Mapping[str, float]


# Rounded from fits to the development sets of Levy/Holt and RTE; see docs/answers.md.
# fmt: off
PLAIN = Weights(
    rewording={
        "base": -3, "information": 3, "stand_ins": 2, "roles": 1, "extra": -1.4, "spread": -0.8,
        "negation": -4, "hedged": -0.8, "swapped": -4, "names": -2, "numbers": -3,
    },
    passage={
        "base": -2.5, "cover": 4, "distance": -0.4, "spread": -0.1,
        "negation": -0.3, "doubt": -0.6, "names": -0.5, "numbers": -0.7,
    },
)
WITH_ENCODER = Weights(
    rewording={
        "base": -16.5, "meaning": 17, "synonyms": 3,
        "negation": -4, "hedged": -1, "swapped": -4, "names": -2, "numbers": -3,
    },
    passage={
        "base": -6, "cover": 0.7, "echo": 5, "stretch": 2, "extra": 0.5, "distance": -0.2, "spread": -0.1,
        "negation": -0.3, "doubt": -0.6, "names": -0.6, "numbers": -0.8,
    },
)
# fmt: on


@dataclass(frozen=True, slots=True)
class Comparison:
    signs: Mapping[str, float]
    passage_share: float
    weights: Weights

    def score(self) -> float:
        rewording, passage = (
            sum(weight * self.signs[name] for name, weight in weights.items())
            for weights in (self.weights.rewording, self.weights.passage)
        )
        return float(expit(rewording + self.passage_share * (passage - rewording)))


def compare(text: Reading, hypothesis: Reading, lexicon: Lexicon, encoder: Encoder | None) -> Comparison:
    alignment = Alignment(text, hypothesis)
    signs = {"base": 1.0} | plain_signs(alignment, lexicon)
    if encoder:
        signs |= encoder_signs(alignment, encoder)
    return Comparison(signs, passage_share(alignment), WITH_ENCODER if encoder else PLAIN)
