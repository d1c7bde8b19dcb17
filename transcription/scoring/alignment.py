"""The cheapest alignment of two networks, with sclite's costs and its way of breaking ties."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from transcription.scoring.band import MARGIN, band
from transcription.scoring.network import Network

SUBSTITUTION, GAP, OPTIONAL_GAP, EMPTY_GAP, BOTH_EMPTY = 4, 3, 2, 0.001, 1
# Plain Python fills this many cells in the time that Numba takes to load.
WORTH_COMPILING = 150_000
ABSENT = -1
_cells_filled = 0


class Step(NamedTuple):
    # "C" for correct, "S", "D" or "I".
    kind: str
    # Numbers of arcs, or ABSENT.
    reference: int
    hypothesis: int


def align(reference: Network, hypothesis: Network) -> list[Step]:
    """An optional word that is left out is correct, as with sclite's -D."""
    global _cells_filled
    numbers = {"": 0}
    said, heard = (_arrays(network, numbers) for network in (reference, hypothesis))
    arcs = (pair for network in (reference, hypothesis) for pair in enumerate(network.before))
    jump = max((n - before[0] for n, before in arcs if before), default=0)
    first, last = band(said[0].tolist(), heard[0].tolist(), max(MARGIN, jump))
    moves = np.zeros(((last - first).sum(), 2), np.min_scalar_type(jump))
    _cells_filled += len(moves)
    search = _compiled() if _cells_filled > WORTH_COMPILING else _cheapest_path

    steps = []
    for row, column in search(*said, *heard, first, last, moves)[::-1].tolist():
        one = reference.texts[row] if row > 0 else ""
        other = hypothesis.texts[column] if column > 0 else ""
        if one and other:
            steps.append(Step("C" if one == other else "S", row, column))
        elif one:
            steps.append(Step("C" if row in reference.optional else "D", row, ABSENT))
        elif other:
            steps.append(Step("C" if column in hypothesis.optional else "I", ABSENT, column))
    return steps


def _arrays(network: Network, numbers: dict[str, int]) -> tuple[np.ndarray, ...]:
    """Each arc's word and the cost of skipping it, and the arcs before each and before the end."""
    words = np.array([numbers.setdefault(text, len(numbers)) for text in network.texts])
    gaps = np.where(words == 0, EMPTY_GAP, GAP).astype(np.float32)
    gaps[list(network.optional)] = OPTIONAL_GAP
    befores = [*network.before, network.ends]
    edges = np.cumsum([0, *map(len, befores)])
    return words, gaps, edges, np.array([arc for own in befores for arc in own], np.int64)


@cache
def _compiled() -> Callable[..., np.ndarray]:
    from numba import njit

    compiled: Callable[..., np.ndarray] = njit(cache=True)(_cheapest_path)
    return compiled


def _cheapest_path(
    said: Any, deletions: Any, row_edges: Any, rows_before: Any,
    heard: Any, insertions: Any, column_edges: Any, columns_before: Any,
    first: Any, last: Any, moves: Any,
) -> np.ndarray:  # fmt: skip
    """(row, column) of each step, the last first. Single precision, since sclite's ties are.

    `moves` is filled with where each cell was reached from, in rows and columns back.
    """
    offsets = np.cumsum(last - first) - last
    costs = np.zeros(offsets[-1] + last[-1], np.float32)

    for row in range(len(said) + 1):
        # The end is one more cell, which only the last arcs of both lead to.
        is_end = row == len(said)
        opening = len(heard) if is_end else first[row] if row else 1
        for column in range(opening, len(heard) + 1 if is_end else last[row]):
            best, from_row, from_column = np.float32(np.inf), 0, 0
            for i in range(row_edges[row], row_edges[row + 1]):
                for j in range(column_edges[column], column_edges[column + 1]):
                    up, left = rows_before[i], columns_before[j]
                    if first[up] <= left < last[up] and costs[offsets[up] + left] < best:
                        best, from_row, from_column = costs[offsets[up] + left], up, left
            if is_end:
                break
            same = 0 if said[row] else BOTH_EMPTY
            best += np.float32(same if said[row] == heard[column] else SUBSTITUTION)
            for j in range(column_edges[column], column_edges[column + 1]):
                left = columns_before[j]
                if left >= first[row] and costs[offsets[row] + left] + insertions[column] < best:
                    best = costs[offsets[row] + left] + insertions[column]
                    from_row, from_column = row, left
            for i in range(row_edges[row], row_edges[row + 1]):
                up = rows_before[i]
                if (
                    first[up] <= column < last[up]
                    and costs[offsets[up] + column] + deletions[row] < best
                ):
                    best, from_row, from_column = (
                        costs[offsets[up] + column] + deletions[row],
                        up,
                        column,
                    )
            cell = offsets[row] + column
            costs[cell], moves[cell, 0], moves[cell, 1] = best, row - from_row, column - from_column

    path, length = np.full((len(said) + len(heard), 2), ABSENT), 0
    row, column = from_row, from_column
    while row or column:
        rows_back, columns_back = moves[offsets[row] + column]
        path[length, 0] = row if rows_back else ABSENT
        path[length, 1] = column if columns_back else ABSENT
        row, column, length = row - int(rows_back), column - int(columns_back), length + 1
    return path[:length]
