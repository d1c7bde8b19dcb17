"""Which pairs of words an alignment need consider. Short texts get all of them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from rapidfuzz.distance import Levenshtein

WHOLE_UP_TO = 4_000_000
MOST_CELLS = 10_000_000
MARGIN = 40


def band(
    reference: Sequence[int], hypothesis: Sequence[int], margin: int = MARGIN
) -> tuple[np.ndarray, np.ndarray]:
    """For each reference word, the first hypothesis word and the one after the last.

    The best path by NIST's costs lies near the one with the fewest edits, or, where a passage has
    moved, near the chain of phrases that each text has once. The band holds both, and a margin.
    """
    rows, columns = len(reference), len(hypothesis)
    if rows * columns <= WHOLE_UP_TO:
        return np.zeros(rows, np.int64), np.full(rows, columns)
    steps = Levenshtein.opcodes(reference, hypothesis)
    by_edits = [(step.src_start, step.dest_start) for step in steps]
    guides = [
        _columns(points, rows, columns) for points in (by_edits, _chain(reference, hypothesis))
    ]
    for own in (guides, guides[:1]):
        nearby = sliding_window_view(
            np.pad(own, ((0, 0), (margin, margin)), "edge"), 2 * margin + 1, 1
        )
        first = np.maximum(nearby[:, :, 0].min(0) - margin, 0)
        last = np.minimum(nearby[:, :, -1].max(0) + margin, columns)
        first[: margin + 1], last[-margin - 1 :] = 0, columns
        if (last - first).sum() <= MOST_CELLS:
            break
    return first, last


def _columns(points: list[tuple[int, int]], rows: int, columns: int) -> np.ndarray:
    xs, ys = np.array([(0, 0), *points, (rows, columns)]).T
    return np.interp(np.arange(rows), xs, ys).astype(np.int64)


def _chain(reference: Sequence[int], hypothesis: Sequence[int]) -> list[tuple[int, int]]:
    """The most three-word phrases that occur once in each text, and in the same order."""

    def single(words: Sequence[int]) -> dict[tuple[int, ...], int]:
        phrases = list(zip(words, words[1:], words[2:], strict=False))
        counts = Counter(phrases)
        return {phrase: n for n, phrase in enumerate(phrases) if counts[phrase] == 1}

    places = single(hypothesis)
    pairs = [(row, places[phrase]) for phrase, row in single(reference).items() if phrase in places]
    ends: list[int] = []
    lengths = []
    for _, column in pairs:
        lengths.append(length := bisect_left(ends, column))
        ends[length : length + 1] = [column]
    chain, wanted = [], len(ends) - 1
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == wanted:
            chain.append(pair)
            wanted -= 1
    return chain[::-1]
