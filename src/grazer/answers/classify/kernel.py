"""Kernel ridge regression over weighted views, whose leave-one-out scores come in closed form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from grazer.text.vectors import Vectors, unit

View = list[str] | Vectors
"""A bag of features, or a unit vector."""

RIDGE = 0.05
# A few examples need more smoothing: this much is added, divided by their number.
SMALL_SET_RIDGE = 40
# The kernel of this many examples takes 400 MB. More are learned in parts, whose scores are averaged.
MAX_PART = 10_000
BATCH_ROWS = 1000


@dataclass(frozen=True, slots=True)
class Features:
    """A row for each sentence. The kernel of two is exp(-(their squared distance) / 2)."""

    bags: sparse.csr_array
    vectors: Vectors

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> "Features":
        return Features(self.bags[rows], self.vectors[rows])

    def __len__(self) -> int:
        return len(self.vectors)


def features_of(views: Sequence[Mapping[str, View]], weights: Mapping[str, float], examples: int) -> Features:
    """The first `examples` rows alone set the vectors' centre, so no other sentence bears on a label."""
    bags, vectors = [], [np.zeros((len(views), 0), np.float32)]
    for name, weight in weights.items():
        column: list[Any] = [each[name] for each in views]
        if isinstance(column[0], list):
            vectoriser = TfidfVectorizer(analyzer=_as_bag, binary=True, use_idf=False, dtype=np.float32)
            bags.append(vectoriser.fit_transform(column) * weight**0.5)
        else:
            rows = np.array(column)
            present = np.flatnonzero(rows.any(axis=1))
            rows[present] -= rows[:examples].sum(axis=0) / max(1, np.count_nonzero(present < examples))
            vectors.append(unit(rows) * np.float32(weight**0.5))
    return Features(sparse.csr_array(sparse.hstack(bags), dtype=np.float32), np.hstack(vectors))


def label_scores(known: Features, labels: NDArray[np.intp], asked: Features) -> tuple[Vectors, Vectors]:
    """About the chance of each label, numbered from 0: for each example if left out, and for `asked`."""
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    parts = -(-len(known) // MAX_PART)
    left_out, scores = np.zeros_like(targets), np.zeros((len(asked), targets.shape[1]), np.float32)
    for part in range(parts):
        rows = slice(part, None, parts)
        left_out[rows], own = _regress(known[rows], targets[rows], asked)
        scores += own / parts
    return left_out, scores


def _regress(known: Features, targets: Vectors, asked: Features) -> tuple[Vectors, Vectors]:
    shares = targets.mean(axis=0)
    gram = _kernel(known, known)
    gram[np.diag_indices(len(known))] += RIDGE + SMALL_SET_RIDGE / max(len(known), 100)
    lower = linalg.cholesky(gram.T, lower=True, overwrite_a=True, check_finite=False)
    root, _ = linalg.lapack.strtri(lower, lower=True, overwrite_c=True)
    weights = root.T @ (root @ (targets - shares))
    left_out = targets - weights / np.einsum("ij,ij->j", root, root)[:, None]
    batches = (asked[first : first + BATCH_ROWS] for first in range(0, len(asked), BATCH_ROWS))
    return left_out, np.vstack([_kernel(batch, known) @ weights + shares for batch in batches])


def _kernel(left: Features, right: Features) -> Vectors:
    kernel: Vectors = left.vectors @ right.vectors.T
    across = right.bags.T.tocsr()
    for first in range(0, len(left), BATCH_ROWS):
        kernel[first : first + BATCH_ROWS] += (left.bags[first : first + BATCH_ROWS] @ across).toarray()
    kernel -= _half_squares(left)[:, None]
    kernel -= _half_squares(right)
    return np.exp(kernel, out=kernel)


def _half_squares(features: Features) -> Vectors:
    halves: Vectors = (features.bags.power(2).sum(axis=1) + (features.vectors**2).sum(axis=1)) / 2
    return halves


def _as_bag(features: list[str]) -> list[str]:
    return features or [""]
