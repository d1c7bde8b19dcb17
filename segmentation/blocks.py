"""Compare blocks of neighbouring text. A row is a sentence or pseudo-sentence, sparse or dense."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

type Rows = sparse.csr_array | np.ndarray
Scores = NDArray[np.float64]


def term_counts(rows: Sequence[Iterable[str]]) -> tuple[sparse.csr_array, dict[str, int]]:
    """Count the terms in each row. Return the counts, and each term's column."""
    columns: dict[str, int] = {}
    numbered = [[columns.setdefault(term, len(columns)) for term in row] for row in rows]
    indices = np.array([column for row in numbered for column in row], np.int64)
    starts = np.cumsum([0, *map(len, numbered)])
    shape = len(rows), max(len(columns), 1)
    counts = sparse.csr_array((np.ones(len(indices)), indices, starts), shape)
    counts.sum_duplicates()
    return counts, columns


def by_rarity(counts: sparse.csr_array) -> sparse.csr_array:
    """Weight the counts by TF-IDF, with each row as a document."""
    spread = np.bincount(counts.indices, minlength=counts.shape[1])
    return counts.multiply(np.log1p(counts.shape[0] / np.maximum(spread, 1))).tocsr()


def summed(rows: Rows, firsts: NDArray[np.int64], lasts: NDArray[np.int64]) -> Rows:
    """Sum rows first..last for each pair of bounds, clipped to the rows that exist."""
    count = rows.shape[0]
    firsts, lasts = firsts.clip(0, count), lasts.clip(0, count)
    lengths = (lasts - firsts).clip(0)
    starts = np.cumsum([0, *lengths])
    indices = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lengths)
    ones = np.ones(len(indices), rows.dtype)
    return sparse.csr_array((ones, indices, starts), (len(firsts), count)) @ rows


def cosines(first: Rows, second: Rows) -> Scores:
    """Return the cosine of each row of `first` with the same row of `second`."""

    def dot(a: Rows, b: Rows) -> Scores:
        return np.asarray((a * b).sum(1), np.float64)

    return dot(first, second) / np.sqrt(dot(first, first) * dot(second, second) + 1e-12)
