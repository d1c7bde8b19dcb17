"""Fit a weight to each word, so that weighted WER predicts what retrieval loses."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy import optimize, sparse

from transcription.scoring.measures import Stretch

# Holds a weight near its start unless several cases agree.
STIFFNESS = 0.02


@dataclass(frozen=True)
class Case:
    """The passages that one query should find, as one system heard them."""

    wrong: Counter[Stretch]
    said: Counter[str]
    loss: float


def fit_weights(cases: Sequence[Case], start: Callable[[str], float]) -> dict[str, float]:
    """Fit each word's weight by least squares over its logarithm, beginning at `start`.

    Words that no case has are left out.
    """
    numbers: dict[str, int] = {}
    stretches = [
        (n, own, times) for n, case in enumerate(cases) for own, times in case.wrong.items()
    ]
    bags = [
        [case.said for case in cases],
        [Counter(own.reference) for _, own, _ in stretches],
        [Counter(own.hypothesis) for _, own, _ in stretches],
    ]
    cells = [
        [
            (row, numbers.setdefault(w, len(numbers)), k)
            for row, bag in enumerate(own)
            for w, k in bag.items()
        ]
        for own in bags
    ]
    if not stretches:
        return {}
    said, left, right = (
        _matrix(own, (len(bag), len(numbers))) for own, bag in zip(cells, bags, strict=True)
    )
    owners = _matrix(
        [(n, at, times) for at, (n, _, times) in zip(count(), stretches)],
        (len(cases), len(stretches)),
    )
    origin, losses = (
        np.array([start(word) for word in numbers]),
        np.array([case.loss for case in cases]),
    )

    def squares(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        weights = origin * np.exp(shifts)
        one, other, whole = left @ weights, right @ weights, np.maximum(said @ weights, 1e-9)
        rates = owners @ np.maximum(one, other) / whole
        pull = 2 * (rates - losses) / whole
        shares = owners.T @ pull
        slope = (
            left.T @ (shares * (one >= other))
            + right.T @ (shares * (one < other))
            - said.T @ (pull * rates)
        )
        return (
            (rates - losses) ** 2
        ).sum() + STIFFNESS * shifts @ shifts, slope * weights + 2 * STIFFNESS * shifts

    bounds = optimize.Bounds(-8, 8)
    shifts = optimize.minimize(
        squares,
        np.zeros(len(numbers)),
        jac=True,
        method="L-BFGS-B",
        bounds=bounds,
        options={"maxiter": 200},
    ).x
    return dict(zip(numbers, (origin * np.exp(shifts)).tolist(), strict=True))


def _matrix(cells: list[tuple[int, int, int]], shape: tuple[int, int]) -> sparse.csr_array:
    rows, columns, values = np.array(cells, np.int64).reshape(-1, 3).T
    return sparse.csr_array((values.astype(float), (rows, columns)), shape)
