"""Neighbours by the full method: a scan of the commonest items' vectors, helped by shared contexts."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyConnection
from numpy.typing import NDArray

from grazer.jobs.relate.vectors import load_space
from grazer.jobs.similar.lookup import SHOWN_CONTEXTS, Neighbour, PairQuery, PathQuery
from grazer.relations import neighbours
from grazer.relations.notation import wording
from grazer.relations.space import Space
from grazer.relations.words import Vectors, unpacked
from grazer.store.query import query
from grazer.store.results import Stored

_OWN_PAIR = """
    SELECT $x AS x, path, $y AS y, count, triples.x <> $x AS flipped FROM triples
    WHERE (triples.x = $x AND triples.y = $y) OR (triples.x = $y AND triples.y = $x)
    ORDER BY count DESC, path, flipped
"""
_OWN_PATH = (
    "SELECT x, path, y, count FROM triples WHERE path = ? ORDER BY count DESC, capture_id, start, x, y"
)

_SHARED_PATHS = f"""
    SELECT row, (t.x > t.y) <> own.flipped AS mirrored, sum(least(t.count, own.count)),
           list((path, own.flipped) ORDER BY least(t.count, own.count) DESC, path)[:{SHOWN_CONTEXTS}]
    FROM triples t JOIN own USING (path) JOIN items ON items.x = least(t.x, t.y) AND items.y = greatest(t.x, t.y)
    GROUP BY row, mirrored
"""
_SHARED_PAIRS = f"""
    WITH pairs AS (
        SELECT x, y, x AS a, y AS b, count, false AS mirrored FROM own
        UNION ALL SELECT y, x, x, y, count, true FROM own
    )
    SELECT row, mirrored, sum(least(t.count, pairs.count)),
           list((a, b) ORDER BY least(t.count, pairs.count) DESC, a, b)[:{SHOWN_CONTEXTS}]
    FROM triples t JOIN pairs USING (x, y) JOIN items USING (path) GROUP BY row, mirrored
"""


def pair_neighbours(
    triples: Stored, words: Stored, vectors: Stored, pair: PairQuery, limit: int
) -> list[Neighbour]:
    items, matrix = _index(vectors.path)
    with query(triples=triples) as db:
        own = db.sql(_OWN_PAIR, params={"x": pair.x, "y": pair.y}).to_arrow_table()
        cosines, shared = _shared(db, _SHARED_PATHS, own, items)
    space = _space(words.path)
    if len(own):
        vector = neighbours.pair_vectors(space, own[: neighbours.PAIR_TRIPLES])[0]
    else:
        vector = neighbours.unseen_pair_vector(space, pair.x, pair.y)
    found = []
    for row, flipped, score in _ranked(
        neighbours.scores_of(vector, matrix, items["count"].to_numpy(), cosines)
    ):
        x, y = (items[name][row].as_py() for name in (("y", "x") if flipped else ("x", "y")))
        if {x, y} != {pair.x, pair.y}:
            why = [wording(*path) for path in shared.get((row, flipped), ())]
            why = why or [f"{a} ~ {b}" for a, b in ((pair.x, x), (pair.y, y)) if a != b]
            found.append(Neighbour(f"{x}::{y}", score, items["count"][row].as_py(), tuple(why)))
        if len(found) >= limit:
            break
    return found


def path_neighbours(
    triples: Stored, words: Stored, vectors: Stored, path: PathQuery, limit: int
) -> list[Neighbour]:
    items, matrix = _index(vectors.path)
    paths = items["path"].to_pylist()
    with query(triples=triples, coordinated=words.part("coordinated")) as db:
        own = db.sql(_OWN_PATH, params=[path.path]).to_arrow_table()
        cosines, shared = _shared(db, _SHARED_PAIRS, own, items)
        vector = neighbours.path_vectors(_space(words.path), own[: neighbours.PATH_TRIPLES])[0]
        scores = neighbours.scores_of(vector, matrix, items["count"].to_numpy(), cosines)
        scores *= neighbours.path_discounts(path.path, paths, _contrasts(db, path.path))[:, None]
        seen = {wording(path.path)}
        distinct = (
            (row, flipped, score)
            for row, flipped, score in _ranked(scores)
            if (said := wording(paths[row])) not in seen and not seen.add(said)  # type: ignore[func-returns-value]
        )
        found = []
        for row, flipped, score in islice(distinct, limit):
            pairs = shared.get((row, flipped)) or _shared_terms(db, paths[row], flipped)
            why = tuple("::".join(pair[::-1] if path.flipped else pair) for pair in pairs)
            said = wording(paths[row], flipped != path.flipped)
            found.append(Neighbour(said, score, items["count"][row].as_py(), why or ("similar words",)))
    return found


def _shared(
    db: DuckDBPyConnection, sql: str, own: pa.Table, items: pa.Table
) -> tuple[dict[tuple[int, bool], float], dict[tuple[int, bool], list[tuple[str, ...]]]]:
    """For the items that share contexts with the query: how large a part those are, and the commonest."""
    db.register("own", own)
    db.register("items", items)
    rows = db.execute(sql).fetchall()
    total, counts = sum(own["count"].to_pylist()), items["count"].to_pylist()
    return (
        {(row, mirrored): overlap / (total * counts[row]) ** 0.5 for row, mirrored, overlap, _ in rows},
        {(row, mirrored): contexts for row, mirrored, _, contexts in rows},
    )


def _shared_terms(db: DuckDBPyConnection, path: str, flipped: bool) -> list[tuple[str, str]]:
    """Where two paths share no pair: the terms that both have on the same side."""
    x, y = ("y", "x") if flipped else ("x", "y")
    sql = f"""
        SELECT a, b FROM (
            SELECT {x} AS a, '*' AS b, count FROM triples WHERE path = $path AND {x} IN (SELECT x FROM own)
            UNION ALL SELECT '*', {y}, count FROM triples WHERE path = $path AND {y} IN (SELECT y FROM own)
        ) GROUP BY ALL ORDER BY sum(count) DESC, a, b LIMIT {SHOWN_CONTEXTS}
    """
    return db.execute(sql, {"path": path}).fetchall()


def _contrasts(db: DuckDBPyConnection, path: str) -> set[str]:
    """The words that the corpus joins by "and" or "or" to a word of this path."""
    sql = """
        SELECT if(list_contains($words, word), other, word) FROM coordinated
        WHERE list_contains($words, word) <> list_contains($words, other) AND count >= $least
    """
    parameters = {"words": path.split(" ")[2:-1:2], "least": neighbours.MIN_COORDINATIONS}
    return {word for (word,) in db.execute(sql, parameters).fetchall()}


def _ranked(scores: NDArray[np.float64]) -> Iterator[tuple[int, bool, float]]:
    """Each item in its better direction, the best first."""
    best = scores.max(axis=1, initial=0).round(4)
    for row in np.argsort(-best, kind="stable")[: np.count_nonzero(best >= neighbours.MIN_SCORE)].tolist():
        yield row, bool(scores[row, 1] > scores[row, 0]), float(best[row])


# A result file never changes, so a server may keep these between requests.
@lru_cache(maxsize=4)
def _index(file: Path) -> tuple[pa.Table, Vectors]:
    table = Stored(file).read()
    return table.drop_columns("vector").append_column("row", [np.arange(len(table))]), unpacked(
        table["vector"]
    )


@lru_cache(maxsize=2)
def _space(file: Path) -> Space:
    return load_space(Stored(file))
