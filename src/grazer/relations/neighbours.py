"""The neighbours of a pair or a path, in the space that backs off through similar words."""

from collections.abc import Mapping, Sequence, Set

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from grazer.relations.notation import inverse
from grazer.relations.space import WIDTH, Balance, Space, joined, mirrored
from grazer.relations.words import DIMENSIONS, Vectors, encoded, unit

# A pair is known mostly by its own terms, and a path mostly by its own words.
PAIR_BALANCE = Balance(terms=0.5, edges=0.2, words=0.3)
PATH_BALANCE = Balance(terms=0.35, edges=0.25, words=0.4)
# An item's vector is the mean of its commonest triples.
PAIR_TRIPLES = 20
PATH_TRIPLES = 100

# What contexts shared to the letter add to a score, as a share of it.
SHARED_WEIGHT = 0.25
# An item seen once or twice may be a slip of the parser: its score is scaled by count / (count + this).
SUPPORT = 0.2
MIN_SCORE = 0.4

# Opposites have the same contexts, but people write "buy or sell" and never "buy or purchase".
MIN_COORDINATIONS = 2
CONTRAST_DISCOUNT = 0.7


def pair_vectors(space: Space, triples: pa.Table) -> Vectors:
    """For each pair in order of appearance. Where a row is `flipped`, its path runs from y to x."""
    paths = triples["path"].to_pylist()
    turned = {path: inverse(path) for path in set(paths)}
    paths = [turned[p] if f else p for p, f in zip(paths, triples["flipped"].to_pylist(), strict=True)]
    table = triples.select(["x", "y", "count"]).append_column("path", pa.array(paths, pa.string()))
    return space.means(
        table, encoded(pc.binary_join_element_wise(table["x"], table["y"], "\n"))[1], PAIR_BALANCE
    )


def path_vectors(space: Space, triples: pa.Table) -> Vectors:
    """For each path in order of appearance."""
    return space.means(triples, encoded(triples["path"])[1], PATH_BALANCE)


def scores_of(
    vector: Vectors, items: Vectors, counts: NDArray[np.int64], shared: Mapping[tuple[int, bool], float]
) -> NDArray[np.float64]:
    """For each item, as it is and mirrored. `shared` has the cosines of their literal contexts."""
    scores = (items @ np.vstack([vector, mirrored(vector)]).T).astype(np.float64) * (1 - SHARED_WEIGHT)
    for (row, flipped), cosine in shared.items():
        scores[row, int(flipped)] += SHARED_WEIGHT * cosine**0.5
    supported: NDArray[np.float64] = scores * (counts / (counts + SUPPORT))[:, None]
    return supported


def unseen_pair_vector(space: Space, x: str, y: str) -> Vectors:
    """Two terms that no sentence joins have only themselves to go by."""
    terms, no_path = space.terms([x, y]), np.zeros((1, WIDTH - 2 * DIMENSIONS), np.float32)
    return unit(joined(terms[:1], terms[1:], no_path, PAIR_BALANCE)[0])


def path_discounts(path: str, others: Sequence[str], contrasts: Set[str]) -> NDArray[np.float64]:
    """What is left of each other path's score, given the words that contrast with this path's."""
    return np.array(
        [1 if contrasts.isdisjoint(other.split(" ")[2:-1:2]) else CONTRAST_DISCOUNT for other in others]
    )
