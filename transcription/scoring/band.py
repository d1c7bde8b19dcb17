"""Which pairs of words an alignment need consider. Short texts get all of them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

WHOLE_UP_TO = 250_000
MOST_CELLS = 8_000_000
MARGIN = 25


def band(
    reference: Sequence[int], hypothesis: Sequence[int], avoidable: list[set[int]], jump: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each reference word, the range of hypothesis words that it may align with.

    The best path by NIST's costs lies near the one with the fewest edits or, where a passage has
    moved, near the chain of phrases that each text has once. The band holds both and a margin, and
    closes to one cell where both go through the same phrase. `avoidable` are each text's words
    that not every path has, and `jump` is the most words that an alternative skips.
    """
    rows, columns = len(reference), len(hypothesis)
    edits = Levenshtein.editops(reference, hypothesis) if rows * columns > WHOLE_UP_TO else None
    # Where most words are wrong, the guides say little.
    if edits is None or (rows * columns <= MOST_CELLS and len(edits) > rows / 2):
        return np.zeros(rows, np.int64), np.full(rows, columns)
    steps = [(step.src_start, step.dest_start) for step in edits.as_opcodes()]
    chain = np.array(anchors(reference, hypothesis), np.int64).reshape(-1, 2)
    by_edits, by_phrases = (
        np.interp(np.arange(rows), *np.array([(0, 0), *points, (rows, columns)]).T)
        .round()
        .astype(np.int64)
        for points in (steps, chain)
    )
    pins = chain[by_edits[chain[:, 0]] == chain[:, 1]]
    for side, own in enumerate(avoidable):
        pins = pins[~np.isin(pins[:, side], list(own))]
    floor, ceiling = np.zeros(rows, np.int64), np.full(rows, columns)
    floor[pins[:, 0]], ceiling[pins[:, 0]] = pins[:, 1], pins[:, 1] + 1
    floor, ceiling = np.maximum.accumulate(floor), np.minimum.accumulate(ceiling[::-1])[::-1]
    # Words may be inserted after a pinned one.
    ceiling[:-1] = np.maximum(ceiling[:-1], ceiling[1:] - 1)

    margin, places = MARGIN + jump, np.arange(rows)
    for guides in ([by_edits, by_phrases], [by_edits]):
        first = np.min(guides, 0)[np.maximum(places - margin, 0)] - margin
        last = np.append(np.max(guides, 0), columns)[np.minimum(places + margin, rows)] + margin
        first[:margin] = 0
        first, last = np.maximum(first, floor), np.minimum(last, ceiling)
        if (last - first).sum() <= MOST_CELLS:
            break
    return first, last


def anchors(reference: Sequence[int], hypothesis: Sequence[int]) -> list[tuple[int, int]]:
    """Pair the middles of the longest ordered chain of three-word phrases unique in each text."""

    def single(words: Sequence[int]) -> dict[tuple[int, ...], int]:
        phrases = list(zip(words, words[1:], words[2:], strict=False))
        counts = Counter(phrases)
        return {phrase: n for n, phrase in enumerate(phrases, 1) if counts[phrase] == 1}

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
