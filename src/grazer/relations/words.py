"""Word vectors, from the dependency contexts of the corpus itself."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from grazer.text.vectors import Vectors, unit

DIMENSIONS = 80
# Flattens the contexts' frequencies, since plain PMI overrates rare ones (Levy, Goldberg and Dagan, 2015).
SMOOTHING = 0.75


def word_vectors(counts: pa.Table) -> pa.Table:
    """`word`, `count` and `vector` from `word`, `context` and `count`: the SVD of their positive PMI."""
    from scipy.sparse import csr_array
    from sklearn.utils.extmath import randomized_svd

    words, rows = encoded(counts["word"])
    contexts, columns = encoded(counts["context"])
    seen = counts["count"].to_numpy().astype(np.float64)
    totals = np.bincount(rows, seen, len(words))
    vectors = np.zeros((len(words), DIMENSIONS), np.float32)
    if words:
        spread = np.bincount(columns, seen) ** SMOOTHING
        pmi = np.log(seen / totals[rows] / (spread / spread.sum())[columns]).clip(0)
        # One sighting is weak evidence, and long rows would take all dimensions for themselves.
        pmi *= seen / (seen + 1)
        pmi /= np.bincount(rows, pmi**2)[rows] ** 0.25 + 1e-9
        matrix = csr_array((pmi.astype(np.float32), (rows, columns)), (len(words), len(contexts)))
        left, strengths, _ = randomized_svd(matrix, min(DIMENSIONS, *matrix.shape), n_iter=3, random_state=0)
        vectors[:, : len(strengths)] = unit(left * np.sqrt(strengths))
        vectors = unit(vectors - vectors.mean(axis=0))
    return pa.table(
        {"word": pa.array(words, pa.string()), "count": totals.astype(int), "vector": packed(vectors)}
    )


def encoded(column: pa.ChunkedArray) -> tuple[list[str], NDArray[np.intp]]:
    """The distinct strings in order of appearance, and each row's position among them."""
    coded = column.combine_chunks().dictionary_encode()
    return coded.dictionary.to_pylist(), coded.indices.to_numpy().astype(np.intp)


def packed(vectors: Vectors) -> pa.Array:
    """Only the direction is kept, at a byte for each dimension."""
    peaks = np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-9)
    data = np.rint(vectors * (127 / peaks)).astype(np.int8).tobytes()
    return pa.Array.from_buffers(pa.binary(vectors.shape[1]), len(vectors), [None, pa.py_buffer(data)])


def unpacked(column: pa.ChunkedArray) -> Vectors:
    array, width = column.combine_chunks(), column.type.byte_width
    data = np.frombuffer(array.buffers()[1] or b"", np.int8, len(array) * width, array.offset * width)
    return unit(data.reshape(-1, width).astype(np.float32))
