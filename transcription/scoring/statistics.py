"""How far a rate can be trusted. Each row of an array is a recording, or a block of words."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

DRAWS = 10_000
# Draws at a time, which bounds the memory.
_AT_ONCE = 500


class Interval(NamedTuple):
    low: float
    high: float


def interval(errors: np.ndarray, words: np.ndarray) -> Interval | None:
    """Return the 95% bootstrap interval of the pooled rate, or None for a single unit."""
    if len(errors) < 2 or not words.any():
        return None
    draw = np.random.default_rng(0)
    picks = (
        draw.integers(len(errors), size=(_AT_ONCE, len(errors))) for _ in range(DRAWS // _AT_ONCE)
    )
    rates = np.concatenate([errors[own].sum(1) / np.maximum(words[own].sum(1), 1) for own in picks])
    low, high = np.percentile(rates, [2.5, 97.5])
    return Interval(float(low), float(high))


def paired_p(first: np.ndarray, second: np.ndarray) -> float:
    """Return the p-value of a permutation test that two pooled rates differ.

    Each row is (numerator, denominator).
    """

    def gap(swapped: np.ndarray) -> np.ndarray:
        moved = swapped @ (second - first)
        one, other = first.sum(0) + moved, second.sum(0) - moved
        return np.abs(
            one[:, 0] / np.maximum(one[:, 1], 1) - other[:, 0] / np.maximum(other[:, 1], 1)
        )

    draw, seen = np.random.default_rng(0), gap(np.zeros((1, len(first))))[0]
    swaps = (draw.random((_AT_ONCE, len(first))).round() for _ in range(DRAWS // _AT_ONCE))
    return (1 + sum(int((gap(own) >= seen - 1e-12).sum()) for own in swaps)) / (1 + DRAWS)


def pairwise_p(systems: list[np.ndarray]) -> list[list[float | None]]:
    """Return a table of `paired_p` for each two systems, adjusted for the number of pairs."""
    pairs = list(combinations(range(len(systems)), 2))
    adjusted = holm([paired_p(systems[a], systems[b]) for a, b in pairs])
    table: list[list[float | None]] = [[None] * len(systems) for _ in systems]
    for (a, b), p in zip(pairs, adjusted, strict=True):
        table[a][b] = table[b][a] = p
    return table


def holm(ps: list[float]) -> list[float]:
    """Adjust p-values for the number of tests, by Holm's method.

    >>> holm([0.01, 0.04])
    [0.02, 0.04]
    """
    order = np.argsort(ps)
    raised = np.maximum.accumulate(np.array(ps)[order] * np.arange(len(ps), 0, -1))
    return list(np.minimum(raised, 1)[np.argsort(order)].tolist())
