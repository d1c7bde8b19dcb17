"""Who spoke when: cluster windows of speech, then smooth, then move each change to a pause."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from transcription.audio import Samples
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.vad import FRAME
from transcription.diarisation.speaker_encoders import SpeakerEncoder
from transcription.diarisation.turns import Turn
from transcription.words import Seconds

# In frames of speech, with the pauses taken out.
WINDOW = 48
WINDOWS_AT_ONCE = 64
# Windows are first clustered this many at a time, which keeps the work linear.
PAGE = 400
# In cosine, summed over windows.
CHANGE_COST = 0.06
FEWEST_WINDOWS = 2


@dataclass(frozen=True)
class Speakers:
    model: str
    turns: list[Turn]
    # A unit vector for each speaker.
    voiceprints: np.ndarray


class Diariser:
    def __init__(self, encoder: SpeakerEncoder) -> None:
        self._encoder = encoder
        self._waiting = np.zeros((0, FRAME), np.float32)
        self._numbers: list[np.ndarray] = [np.zeros(0, np.int64)]
        self._vectors: list[np.ndarray] = []

    def add(self, frames: Samples, numbers: np.ndarray) -> None:
        """Add frames of speech, with their numbers in the recording."""
        self._waiting = np.concatenate([self._waiting, frames])
        self._numbers.append(numbers)
        if len(self._waiting) >= WINDOW * WINDOWS_AT_ONCE:
            self._embed()

    def finish(self) -> Speakers:
        """Cluster all that was added, and return the speakers and their turns."""
        numbers = np.concatenate(self._numbers)
        if 0 < len(numbers) < WINDOW:
            self._waiting = np.resize(self._waiting, (WINDOW, FRAME))
        self._embed()
        if not self._vectors:
            return Speakers(self._encoder.name, [], np.zeros((0, 0), np.float32))
        vectors = np.concatenate(self._vectors)
        labels = cluster(vectors, self._encoder.same_here)
        prints = _unit(_sums(vectors, labels))
        return Speakers(self._encoder.name, _turns(labels, vectors, prints, numbers), prints)

    def _embed(self) -> None:
        if whole := len(self._waiting) // WINDOW * WINDOW:
            self._vectors.append(self._encoder(self._waiting[:whole].reshape(-1, WINDOW * FRAME)))
            self._waiting = self._waiting[whole:]


def cluster(vectors: np.ndarray, same: float) -> np.ndarray:
    """Label each window with its speaker, from zero in order of first speaking.

    `same` is the cosine at which the means of two clusters are one voice.
    """
    # Two windows of one voice are only this alike. Neighbours mostly are of one voice.
    usual = np.median(np.einsum("wd,wd->w", vectors[1:], vectors[:-1])) if len(vectors) > 1 else 1
    labels = np.arange(len(vectors))
    for first in range(0, len(vectors), PAGE):
        page = vectors[first : first + PAGE]
        labels[first : first + PAGE] = first + _merged(page, np.ones(len(page)), same * usual)
    for _ in range(3):
        labels = _renumbered(labels)
        counts = np.bincount(labels)
        kept = counts >= min(FEWEST_WINDOWS, counts.max())
        labels = _renumbered(_smoothed(vectors @ _unit(_sums(vectors, labels)[kept]).T))
        labels = _merged(_sums(vectors, labels), np.bincount(labels), same * usual)[labels]
    return _renumbered(labels)


def _merged(sums: np.ndarray, counts: np.ndarray, least: float) -> np.ndarray:
    """Join clusters by average linkage, while their members' mean cosine is at least `least`."""
    sizes, labels = counts.astype(np.float32), np.arange(len(sums))
    means = sums / sizes[:, None]
    likeness = means @ means.T
    likeness = np.maximum(likeness, likeness.T)  # Rounding must not leave a round with no pair.
    np.fill_diagonal(likeness, -np.inf)
    # Two that are each other's nearest join whatever the order, so a round takes every such pair.
    while likeness.max() >= least:
        nearest = likeness.argmax(1)
        is_mutual = (nearest[nearest] == np.arange(len(sums))) & (likeness.max(1) >= least)
        for one in np.flatnonzero(is_mutual & (nearest > np.arange(len(sums)))):
            pair = [one, other := nearest[one]]
            likeness[one] = likeness[:, one] = (likeness[pair].T * sizes[pair]).sum(1) / sizes[
                pair
            ].sum()
            likeness[other] = likeness[:, other] = -np.inf
            sizes[one] += sizes[other]
            labels[labels == other] = one
    return labels


def _smoothed(cosines: np.ndarray) -> np.ndarray:
    """Return the path through the speakers with the greatest sum of cosines, less its changes."""
    totals = np.zeros(cosines.shape[1])
    stays, leaders = np.zeros(cosines.shape, bool), np.zeros(len(cosines), np.int64)
    for n, row in enumerate(cosines):
        leaders[n] = totals.argmax()
        changed = totals[leaders[n]] - CHANGE_COST
        stays[n] = totals >= changed
        totals = np.maximum(totals, changed) + row
    path = [totals.argmax()]
    for n in range(len(cosines) - 1, 0, -1):
        path.append(path[-1] if stays[n, path[-1]] else leaders[n])
    return np.array(path[::-1])


def _turns(
    labels: np.ndarray, vectors: np.ndarray, prints: np.ndarray, numbers: np.ndarray
) -> list[Turn]:
    changes = np.flatnonzero(np.diff(labels)) + 1
    pauses, edges = np.diff(numbers, prepend=numbers[0]) - 1, [0]
    for window in changes.tolist():
        # How much of each of the two windows is the earlier voice tells where the change is.
        before, after = prints[labels[window - 1 : window + 1]]
        odds = vectors[window - 1 : window + 1] @ (before - after) / (1 - before @ after + 1e-6)
        guess = (window - 1 + np.clip(0.5 + odds / 1.4, 0, 1).sum()) * WINDOW
        near = np.arange(max((window - 1) * WINDOW, edges[-1]) + 1, (window + 1) * WINDOW)
        edges.append(int(near[(np.log1p(pauses[near]) - np.abs(near - guess) / 10).argmax()]))
    spans = zip(pairwise([*edges, len(numbers)]), labels[[0, *changes]].tolist(), strict=True)
    return [
        Turn(_seconds(numbers[first]), _seconds(numbers[last - 1] + 1), label + 1)
        for (first, last), label in spans
    ]


def _seconds(frame: int) -> Seconds:
    return round(float(frame * FRAME_SECONDS), 2)


def _renumbered(labels: np.ndarray) -> np.ndarray:
    _, firsts, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(firsts))[inverse]


def _sums(vectors: np.ndarray, labels: np.ndarray) -> np.ndarray:
    sums = np.zeros((labels.max() + 1, vectors.shape[1]), np.float32)
    np.add.at(sums, labels, vectors)
    return sums


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
