"""Pairs are alike if their terms are, and the paths between them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from grazer.relations.notation import inverse
from grazer.relations.space import WIDTH, Balance, Space, joined, mirrored
from grazer.relations.words import DIMENSIONS, encoded
from grazer.text.vectors import Vectors

BALANCE = Balance(terms=0.45, edges=0.25, words=0.3)
# A pair's vector is the mean of its commonest triples.
PAIR_TRIPLES = 20
# An item seen once or twice may be a slip of the parser: its score is scaled by count / (count + this).
SUPPORT = 0.3
MIN_PAIR_SCORE = 0.45


def pair_vectors(space: Space, triples: pa.Table) -> Vectors:
    """For each pair in order of appearance. Where a row is `flipped`, its path runs from y to x."""
    paths = triples["path"].to_pylist()
    turned = {path: inverse(path) for path in set(paths)}
    paths = [turned[p] if f else p for p, f in zip(paths, triples["flipped"].to_pylist(), strict=True)]
    table = triples.select(["x", "y", "count"]).append_column("path", pa.array(paths, pa.string()))
    _, pairs = encoded(pc.binary_join_element_wise(table["x"], table["y"], "\n"))
    return space.means(table, pairs, BALANCE)


def unseen_pair_vector(space: Space, x: str, y: str) -> Vectors:
    """Two terms that no sentence joins have only themselves to go by, so their share is made the whole."""
    terms, no_path = space.terms([x, y]), np.zeros((1, WIDTH - 2 * DIMENSIONS), np.float32)
    vector: Vectors = joined(terms[:1], terms[1:], no_path, BALANCE)[0] / np.float32(BALANCE.terms)
    return vector


def pair_scores(vector: Vectors, items: Vectors, counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Two columns: for each item as it is, and mirrored."""
    cosines = items @ np.vstack([vector, mirrored(vector)]).T
    scores: NDArray[np.float64] = cosines * (counts / (counts + SUPPORT))[:, None]
    return scores
