"""Group windows by voice: cluster too finely, join what is one voice, and assign each again.

Two windows of one voice are less alike in noise than in a studio, and two voices are more alike on
a telephone. So clusters are compared by their cosine across, over their cosines within.
"""

from typing import NamedTuple

import numpy as np

# Windows are first clustered this many at a time, which keeps the work linear.
PAGE = 400
# The first clusters have about this many windows, and a page has at most this many clusters.
FIRST_SIZE, MOST_FIRST = 4, 40
# A few windows can be unlike the rest by chance, so a cluster's likeness to others is raised by
# this much if it is one window, and by less and less as it grows.
CHANCE, CHANCE_POWER = 0.3, -1.4
# In windows. Less is a cough or a shout more often than a speaker.
LEAST_SPEECH = 1.5
# How many pairs of windows the recording's usual likeness counts for, in a cluster's own.
PRIOR = 2
ROUNDS = 3


class _Clusters(NamedTuple):
    sums: np.ndarray
    # In windows.
    sizes: np.ndarray
    # The mean cosine between two different windows of each.
    within: np.ndarray


def cluster(vectors: np.ndarray, weights: np.ndarray, costs: np.ndarray, same: float) -> np.ndarray:
    """Label each window with its speaker, from zero in order of first speaking.

    `weights` are the windows' lengths, and `costs` what a change of speaker before each costs, in
    cosine. `same` is the likeness at which two clusters are one voice.
    """
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.int64)
    usual = _usual_cosine(vectors, costs)
    labels = np.arange(len(vectors))
    for page in np.array_split(labels.copy(), -(-len(vectors) // PAGE)):
        own = vectors[page]
        labels[page] = page[0] + _joined(own, weights[page], _first_clusters(own), usual, same)
    labels = _joined(vectors, weights, labels, usual, same)
    for _ in range(ROUNDS):
        scores = _scores(vectors, weights, labels, usual)
        labels = _joined(vectors, weights, _best_path(scores, costs), usual, same)
    return labels


def weighted_sums(vectors: np.ndarray, weights: np.ndarray, labels: np.ndarray) -> np.ndarray:
    from scipy.sparse import csr_array

    return np.asarray(csr_array((weights, (labels, np.arange(len(labels))))) @ vectors)


def _usual_cosine(vectors: np.ndarray, costs: np.ndarray) -> float:
    """Return how alike one voice's windows are: neighbours mostly are, above all in a sentence."""
    cosines = np.einsum("wd,wd->w", vectors[1:], vectors[:-1])
    inside = cosines[costs[1:] > costs.min()]
    return max(float(np.median(inside if len(inside) > 2 else cosines)), 0.01)


def _first_clusters(vectors: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import fcluster, linkage

    count = np.clip(len(vectors) // FIRST_SIZE, 2, MOST_FIRST)
    return np.asarray(fcluster(linkage(vectors, "ward"), count, "maxclust"))


def _summarised(
    vectors: np.ndarray, weights: np.ndarray, labels: np.ndarray, usual: float
) -> _Clusters:
    sums, sizes = weighted_sums(vectors, weights, labels), np.bincount(labels, weights)
    selves = np.bincount(labels, weights**2)
    within = (np.square(sums).sum(1) - selves + PRIOR * usual) / (sizes**2 - selves + PRIOR)
    return _Clusters(sums, sizes, np.maximum(within, 0.01))


def _joined(
    vectors: np.ndarray, weights: np.ndarray, labels: np.ndarray, usual: float, same: float
) -> np.ndarray:
    """Join clusters until no two are one voice."""
    while True:
        labels = _renumbered(labels)
        sums, sizes, within = _summarised(vectors, weights, labels, usual)
        voices = sums / (sizes * np.sqrt(within))[:, None]
        likeness = voices @ voices.T
        likeness = np.maximum(likeness, likeness.T)  # Rounding must not leave a round with no pair.
        chance = CHANCE * sizes**CHANCE_POWER
        likeness[likeness + (chance[:, None] + chance) < same] = -np.inf
        np.fill_diagonal(likeness, -np.inf)
        # A round takes every two that are each other's nearest.
        own, nearest = np.arange(len(sizes)), likeness.argmax(1)
        is_paired = (nearest[nearest] == own) & np.isfinite(likeness.max(1))
        if not is_paired.any():
            return labels
        labels = np.where(is_paired, np.minimum(own, nearest), own)[labels]


def _scores(
    vectors: np.ndarray, weights: np.ndarray, labels: np.ndarray, usual: float
) -> np.ndarray:
    """Return how well each window fits each speaker who says enough."""
    sums, sizes, within = _summarised(vectors, weights, labels, usual)
    totals, own = vectors @ sums.T.astype(vectors.dtype), (np.arange(len(labels)), labels)
    means = totals / sizes.astype(vectors.dtype)
    # A window is no evidence for its own cluster.
    means[own] = (totals[own] - weights) / np.maximum(sizes[labels] - weights, 1e-3)
    kept = sizes >= min(LEAST_SPEECH, sizes.max())
    return np.asarray(means[:, kept] * weights[:, None] / np.sqrt(within[kept]))


def _best_path(scores: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Return the path through the speakers with the greatest sum of scores, less its changes."""
    totals = np.zeros(scores.shape[1])
    stays, leaders = np.zeros(scores.shape, bool), np.zeros(len(scores), np.int64)
    for n, row in enumerate(scores):
        leaders[n] = totals.argmax()
        changed = totals[leaders[n]] - costs[n]
        stays[n] = totals >= changed
        totals = np.maximum(totals, changed) + row
    path = [totals.argmax()]
    for n in range(len(scores) - 1, 0, -1):
        path.append(path[-1] if stays[n, path[-1]] else leaders[n])
    return np.array(path[::-1])


def _renumbered(labels: np.ndarray) -> np.ndarray:
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]
