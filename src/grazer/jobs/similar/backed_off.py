"""Neighbours by the full method: a scan of the commonest items, which grows no longer with the corpus."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grazer.jobs.relate.vectors import load_space
from grazer.jobs.similar.lookup import SHOWN_CONTEXTS, Neighbour, PairQuery, PathQuery
from grazer.relations.notation import wording
from grazer.relations.similar_pairs import (
    MIN_PAIR_SCORE,
    PAIR_TRIPLES,
    pair_scores,
    pair_vectors,
    unseen_pair_vector,
)
from grazer.relations.similar_paths import MIN_PATH_SCORE, PATH_TRIPLES, PathIndex
from grazer.relations.space import Space
from grazer.relations.words import unpacked
from grazer.store.query import query
from grazer.store.results import Stored
from grazer.text.vectors import Vectors

_OF_PAIRS = """
    SELECT position, pairs.x, path, pairs.y, count, triples.x <> pairs.x AS flipped
    FROM triples JOIN pairs ON least(triples.x, triples.y) = least(pairs.x, pairs.y)
        AND greatest(triples.x, triples.y) = greatest(pairs.x, pairs.y)
    WHERE triples.x IN (SELECT unnest([x, y]) FROM pairs) ORDER BY position, count DESC, path, flipped
"""
_OF_PATH = f"""
    SELECT x, path, y, count FROM triples WHERE path = ?
    ORDER BY count DESC, capture_id, start, x, y LIMIT {PATH_TRIPLES}
"""


def pair_neighbours(
    triples: Stored, words: Stored, index: Stored, pair: PairQuery, limit: int
) -> list[Neighbour]:
    space, (items, vectors) = _space(words.path), _pair_index(index.path)
    own = _triples_of_pairs(triples, [(pair.x, pair.y)])
    vector = (
        pair_vectors(space, own[:PAIR_TRIPLES])[0] if len(own) else unseen_pair_vector(space, pair.x, pair.y)
    )
    found = []
    for row, flipped, score in _ranked(
        pair_scores(vector, vectors, items["count"].to_numpy()), MIN_PAIR_SCORE
    ):
        x, y = (items[name][row].as_py() for name in ("yx" if flipped else "xy"))
        if {x, y} != {pair.x, pair.y}:
            found.append((x, y, score, items["count"][row].as_py()))
        if len(found) >= limit:
            break
    mine = {(row["path"], row["flipped"]) for row in own.to_pylist()}
    shared: list[list[str]] = [[] for _ in found]
    for row in _triples_of_pairs(triples, [each[:2] for each in found]).to_pylist():
        if (row["path"], row["flipped"]) in mine:
            shared[row["position"]].append(wording(row["path"], row["flipped"]))
    return [
        Neighbour(
            f"{x}::{y}", score, count, tuple(paths[:SHOWN_CONTEXTS]) or _alike((pair.x, x), (pair.y, y))
        )
        for (x, y, score, count), paths in zip(found, shared, strict=True)
    ]


def path_neighbours(
    triples: Stored, words: Stored, index: Stored, path: PathQuery, limit: int
) -> list[Neighbour]:
    paths = _path_index(index.path)
    with query(triples=triples) as db:
        own = db.sql(_OF_PATH, params=[path.path]).to_arrow_table()
        contrasts = _contrasts(words.path)
        found: list[Neighbour] = []
        seen = {wording(path.path), wording(path.path, True)}
        for row, flipped, score in _ranked(paths.scores(_space(words.path), own, contrasts), MIN_PATH_SCORE):
            other = paths.paths[row]
            if len(found) >= limit:
                break
            if wording(other) not in seen:
                seen.add(wording(other))
                theirs = db.sql(_OF_PATH, params=[other]).to_arrow_table()
                shared = _shared_pairs(_pairs(own, path.flipped), _pairs(theirs, flipped != path.flipped))
                said = wording(other, flipped != path.flipped)
                found.append(Neighbour(said, score, paths.counts[row], shared or ("similar terms",)))
    return found


def _triples_of_pairs(triples: Stored, pairs: Sequence[tuple[str, str]]) -> pa.Table:
    columns = {name: pa.array([pair[side] for pair in pairs], pa.string()) for side, name in enumerate("xy")}
    with query(triples=triples) as db:
        db.register("pairs", pa.table({"position": np.arange(len(pairs)), **columns}))
        return db.sql(_OF_PAIRS).to_arrow_table()


def _alike(*terms: tuple[str, str]) -> tuple[str, ...]:
    return tuple(f"{mine} ~ {theirs}" for mine, theirs in terms if mine != theirs)


def _pairs(triples: pa.Table, flipped: bool) -> list[tuple[str, str]]:
    return list(zip(*(triples[name].to_pylist() for name in ("yx" if flipped else "xy")), strict=True))


def _shared_pairs(mine: Sequence[tuple[str, str]], theirs: Sequence[tuple[str, str]]) -> tuple[str, ...]:
    """Whole pairs first; then the terms that both have on one side, as "gold::*"."""
    shared = []
    for mask in ("{0}::{1}", "{0}::*", "*::{1}"):
        known = {mask.format(*pair) for pair in mine}
        shared += [each for each in dict.fromkeys(mask.format(*pair) for pair in theirs) if each in known]
    return tuple(shared[:SHOWN_CONTEXTS])


def _ranked(scores: NDArray[np.float64], least: float) -> Iterator[tuple[int, bool, float]]:
    """Each item in its better direction, the best first."""
    best = scores.max(axis=1, initial=0).round(4)
    for row in np.argsort(-best, kind="stable")[: np.count_nonzero(best >= least)].tolist():
        yield row, bool(scores[row, 1] > scores[row, 0]), float(best[row])


# A result file never changes, so a server keeps these between requests.
@lru_cache(maxsize=2)
def _pair_index(file: Path) -> tuple[pa.Table, Vectors]:
    table = Stored(file).read()
    return table.drop_columns("vector"), unpacked(table["vector"])


@lru_cache(maxsize=2)
def _path_index(file: Path) -> PathIndex:
    return PathIndex(Stored(file).read(), Stored(file).part("contexts").read())


@lru_cache(maxsize=2)
def _space(file: Path) -> Space:
    return load_space(Stored(file))


@lru_cache(maxsize=2)
def _contrasts(words: Path) -> dict[str, set[str]]:
    contrasts = defaultdict(set)
    for row in Stored(words).part("contrasts").read().to_pylist():
        contrasts[row["word"]].add(row["other"])
        contrasts[row["other"]].add(row["word"])
    return dict(contrasts)
