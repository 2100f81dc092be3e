"""Weighs signs. `benchmarks/no_table.py` fits the weights, and checks them on sites that it leaves out."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

Signs = dict[str, float]
Question = Literal["records", "name", "column"]
"""Whether these are the site's records, whether a field is their name, and whether a user wants it."""


def log_odds(question: Question, signs: Signs) -> float:
    weights = _weights()
    return sum(weights.get((question, name), 0) * value for name, value in signs.items())


@cache
def _weights() -> Mapping[tuple[str, str], float]:
    lines = files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()
    return {
        (question, name): float(weight) for question, name, weight in (line.split("\t") for line in lines)
    }
