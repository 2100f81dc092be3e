"""Weighs the signs of a site's fields against each other, and against the site's not having the column.

`benchmarks/headers.py` fits the weights, and checks them on sites that it leaves out.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.resources import files
from math import exp
from typing import NamedTuple

from grazer.extract.from_headers.meaning import MAX_LABELS
from grazer.extract.from_headers.own_signs import Signs
from grazer.extract.from_headers.signs import ColumnSigns
from grazer.extract.from_headers.site_fields import SiteField, value_key
from grazer.extract.from_headers.spots import Spot
from grazer.text.label_encoder import LabelVectors
from grazer.values import parse

# The encoder reads the values of the likeliest fields, and of those whose labels it finds nearest.
LIKELIEST = 14
TRANSLATED = 6
MIN_ODDS_SHARE = 0.1

Weights = Mapping[str, float]


class Guess(NamedTuple):
    field: SiteField
    spot: Spot
    probability: float


@cache
def stored_weights() -> tuple[Weights, Weights]:
    """Without the encoder, and with it."""
    lines = files(__package__).joinpath("weights.tsv").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    return {name: float(plain) for name, plain, _ in rows}, {name: float(full) for name, _, full in rows}


def score(signs: Signs, weights: Weights) -> float:
    return sum(weights.get(name, 0) * value for name, value in signs.items() if value)


def signs_by_field(column: ColumnSigns, own: Mapping[SiteField, Signs]) -> dict[SiteField, Signs]:
    return {field: own[field] | signs for field in own if (signs := column.of(field))}


def with_encoder(
    column: ColumnSigns, signs: Mapping[SiteField, Signs], plain: Weights, vectors: LabelVectors
) -> dict[SiteField, Signs]:
    """The fields that are worth the encoder's time, with its signs added."""
    ranked = sorted(signs, key=lambda field: -score(signs[field], plain))
    labels = set(labels_of(signs))
    labelled = [each for each in ranked if each.label in labels]
    near = dict(zip(labelled, column.translations(labelled, vectors), strict=True))
    nearest = sorted(near, key=lambda each: -near[each])
    fields = list(dict.fromkeys([*ranked[:LIKELIEST], *nearest[:TRANSLATED]]))
    added = zip(fields, column.by_encoder(fields, vectors), strict=True)
    return {field: signs[field] | more for field, more in added}


def guesses(scores: Mapping[SiteField, float], none: float, record: int) -> Iterator[Guess]:
    """A record's values, the likeliest first. The fields that give the same value add up."""
    odds: dict[str, float] = defaultdict(float)
    best: dict[str, SiteField] = {}
    for field in sorted(scores, key=lambda each: -scores[each]):
        if spot := field.spots.get(record):
            key, own = value_key(spot.text), exp(scores[field] - none)
            if key not in best or (
                own > MIN_ODDS_SHARE * odds[key] and _reads_better(field, best[key], record)
            ):
                best[key] = field
            odds[key] += own
    total = 1 + sum(odds.values())
    return (
        Guess(best[key], best[key].spots[record], odds[key] / total)
        for key in sorted(odds, key=lambda key: -odds[key])
    )


def _reads_better(field: SiteField, likelier: SiteField, record: int) -> bool:
    """Whether it has an amount with its currency or unit, or a date or duration as the page shows it."""
    ours, theirs = (parse(each.spots[record].text) for each in (field, likelier))
    if field.kinds[0] in ("date", "s"):
        return field.is_shown > likelier.is_shown
    # Where cents are only set smaller, the text is another number.
    return bool(ours.unit) and not theirs.unit and ours.number == theirs.number is not None


def labels_of(fields: Iterable[SiteField]) -> list[str]:
    """Those that the encoder reads."""
    shown = (each for each in fields if each.label and each.is_shown)
    by_place = sorted(shown, key=lambda each: (not each.is_labelled, -each.nearness))
    return list(dict.fromkeys(each.label for each in by_place))[:MAX_LABELS]
