"""The cheapest path through two networks, with sclite's costs and its way of breaking ties."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

SUBSTITUTION, GAP, OPTIONAL_GAP, EMPTY_GAP, BOTH_EMPTY = 4, 3, 2, 0.001, 1
ABSENT = -1
# Plain Python fills about this many cells in the time that Numba takes to load.
WORTH_COMPILING = 800_000
_cells_filled = 0


class Arcs(NamedTuple):
    """A network as arrays, with one entry for each arc."""

    # Word numbers, with 0 for an empty arc.
    words: np.ndarray
    skip_costs: np.ndarray
    # Arc n follows before[edges[n] : edges[n + 1]]. One more list has the arcs before the end.
    edges: np.ndarray
    before: np.ndarray


def cheapest_path(
    ref: Arcs, hyp: Arcs, first: np.ndarray, last: np.ndarray, jump: int
) -> list[tuple[int, int]]:
    """Return the (row, column) of each step of the cheapest alignment.

    Each row's columns run from `first` to before `last`.
    """
    global _cells_filled
    offsets = np.cumsum(last - first) - last
    size = int(offsets[-1] + last[-1])
    changes = np.array([0, BOTH_EMPTY, SUBSTITUTION, np.inf], np.float32)
    inputs = [*ref, *hyp, first, last, offsets, changes]
    tables = [np.zeros(size, kind) for kind in (np.float32, *[np.min_scalar_type(jump)] * 2)]
    # sclite's rounding, in single precision, breaks the ties that empty arcs make. Lists are
    # quicker, and serve where there are none, or where a band makes no promise about ties.
    as_lists = size < len(first) * len(hyp.words) or (ref.words[1:].all() and hyp.words[1:].all())
    _cells_filled += size if as_lists else 4 * size
    if _cells_filled > WORTH_COMPILING:
        return _compiled()(*inputs, *tables)[::-1]
    return _search(*(one.tolist() if as_lists else one for one in (*inputs, *tables)))[::-1]


@cache
def _compiled() -> Callable[..., list[tuple[int, int]]]:
    from numba import njit

    compiled: Callable[..., list[tuple[int, int]]] = njit(cache=True)(_search)
    return compiled


def _search(
    ref: Any, deletions: Any, row_edges: Any, rows_before: Any,
    hyp: Any, insertions: Any, column_edges: Any, columns_before: Any,
    first: Any, last: Any, offsets: Any, changes: Any,
    costs: Any, rows_back: Any, columns_back: Any,
) -> list[tuple[int, int]]:  # fmt: skip
    """Fill each cell with its cost and with how far back it was reached from, then walk back."""
    for row in range(len(ref) + 1):
        # The end is one more cell, which only the last arcs of both lead to.
        is_end, ups = row == len(ref), rows_before[row_edges[row] : row_edges[row + 1]]
        opening = len(hyp) if is_end else first[row] if row else 1
        for column in range(opening, len(hyp) + 1 if is_end else last[row]):
            lefts = range(column_edges[column], column_edges[column + 1])
            best, from_row, from_column = changes[3], 0, 0
            for up in ups:
                for n in lefts:
                    left = columns_before[n]
                    if first[up] <= left < last[up] and costs[offsets[up] + left] < best:
                        best, from_row, from_column = costs[offsets[up] + left], up, left
            if is_end:
                break
            best += changes[2 if ref[row] != hyp[column] else 0 if ref[row] else 1]
            for n in lefts:
                left = columns_before[n]
                if left >= first[row] and costs[offsets[row] + left] + insertions[column] < best:
                    best = costs[offsets[row] + left] + insertions[column]
                    from_row, from_column = row, left
            for up in ups:
                if first[up] <= column < last[up]:
                    deleted = costs[offsets[up] + column] + deletions[row]
                    if deleted < best:
                        best, from_row, from_column = deleted, up, column
            if best < changes[3]:
                rows_back[offsets[row] + column] = row - from_row
                columns_back[offsets[row] + column] = column - from_column
            costs[offsets[row] + column] = best

    path, row, column = [], int(from_row), int(from_column)
    while row or column:
        down, across = (
            int(rows_back[offsets[row] + column]),
            int(columns_back[offsets[row] + column]),
        )
        path.append((row if down else ABSENT, column if across else ABSENT))
        row, column = row - down, column - across
    return path
