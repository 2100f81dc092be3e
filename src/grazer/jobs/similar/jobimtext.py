"""Neighbours as published: an item's score is the number of salient features that it shares."""

from collections.abc import Sequence

from grazer.jobs.similar.lookup import SHOWN_CONTEXTS, Neighbour, PairQuery, PathQuery
from grazer.relations.notation import wording
from grazer.store.query import query
from grazer.store.results import Stored

_OVERLAP = f"""
    WITH own AS (
        SELECT feature, flipped <> $flipped AS flipped, lmi FROM features
        WHERE item = $item AND language = $language
    )
    SELECT item, features.flipped <> own.flipped AS mirrored, count(*) AS score, any_value(count) AS seen,
           list((feature, own.flipped) ORDER BY own.lmi DESC, feature, own.flipped)[:{SHOWN_CONTEXTS}]
    FROM features JOIN own USING (feature) WHERE item <> $item AND language = $language
    GROUP BY item, mirrored
    ORDER BY score DESC, round(sum(own.lmi), 3) DESC, seen DESC, item, mirrored LIMIT $limit
"""


def neighbours(features: Sequence[Stored], item: PairQuery | PathQuery, limit: int) -> list[Neighbour]:
    if isinstance(item, PairQuery):
        key, flipped, name, context = "::".join(sorted((item.x, item.y))), item.x > item.y, _pair, wording
    else:
        key, flipped, name, context = item.path, item.flipped, wording, _pair
    with query(features=features) as db:
        parameters = {"item": key, "flipped": flipped, "language": item.language, "limit": limit}
        rows = db.execute(_OVERLAP, parameters).fetchall()
    return [
        Neighbour(name(other, mirrored), float(score), count, tuple(context(*each) for each in shared))
        for other, mirrored, score, count, shared in rows
    ]


def _pair(pair: str, flipped: bool = False, /) -> str:
    return "::".join(pair.split("::")[::-1]) if flipped else pair
