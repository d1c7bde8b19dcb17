"""Forced alignment of tokens to CTC scores. NeMo's beam search gives no times of its own."""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray


class Alignment(NamedTuple):
    # For each token: its first frame, the frame after its last, and its highest score.
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    peaks: NDArray[np.float64]
    # The path's running total before each frame. The last is -inf if the tokens do not fit.
    totals: NDArray[np.float64]


@njit(cache=True)
def align(scores: NDArray[np.float32], tokens: NDArray[np.int64]) -> Alignment:
    """Find the best path that spells `tokens`; the blank is the last score of each frame."""
    frames, blank = scores.shape[0], scores.shape[1] - 1
    labels = np.full(2 * len(tokens) + 1, blank)
    labels[1::2] = tokens
    best = np.full(len(labels), -np.inf)
    best[0] = 0
    moves = np.zeros((frames, len(labels)), np.int8)
    for frame in range(frames):
        for state in range(min(len(labels) - 1, 2 * frame + 1), -1, -1):
            score, move = best[state], 0
            if state > 0 and best[state - 1] > score:
                score, move = best[state - 1], 1
            if state > 1 and labels[state] != labels[state - 2] and best[state - 2] > score:
                score, move = best[state - 2], 2
            best[state] = score + scores[frame, labels[state]]
            moves[frame, state] = move

    state = len(labels) - 1
    if state > 0 and best[state - 1] > best[state]:
        state -= 1
    starts, ends = np.zeros(len(tokens), np.int64), np.zeros(len(tokens), np.int64)
    peaks, totals = np.full(len(tokens), -np.inf), np.zeros(frames + 1)
    if best[state] == -np.inf:
        totals[-1] = -np.inf
        return Alignment(starts, ends, peaks, totals)
    for frame in range(frames - 1, -1, -1):
        totals[frame + 1] = scores[frame, labels[state]]
        if state % 2:
            token = state // 2
            starts[token], ends[token] = frame, max(ends[token], frame + 1)
            peaks[token] = max(peaks[token], totals[frame + 1])
        state -= moves[frame, state]
    return Alignment(starts, ends, peaks, totals.cumsum())
