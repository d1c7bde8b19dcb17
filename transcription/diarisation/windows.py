"""Cut speech into windows that seldom hold two voices, since none crosses a sentence's end."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from transcription.audio.levels import FRAME_SECONDS
from transcription.words import Seconds

# All in frames of speech, with the pauses taken out.
WINDOW = 48
# Less than this tells nothing of a voice.
SHORTEST_SENTENCE, SHORTEST_PHRASE = 10, 24
# A sentence's start moves this far to reach a pause, since words are timed only roughly.
REACH = 8
# In frames of silence.
PAUSE = 6


class Edge(IntEnum):
    """What lies between a window and the one before."""

    NOTHING = 0
    PAUSE = 1
    SENTENCE = 2


class Window(NamedTuple):
    # The frames that it stands for. Windows follow one another without gaps.
    first: int
    last: int
    # The frames that are embedded: a few more, where the phrase has them.
    heard: range
    edge: Edge


def windows_of(numbers: np.ndarray, sentences: Sequence[Seconds]) -> list[Window]:
    """`numbers` has each frame's number in the recording, and `sentences` the times of starts."""
    edges, windows = _edges(numbers, sentences), []
    for start, end in pairwise([*sorted(edges), len(numbers)]):
        count = -(-(end - start - WINDOW // 4) // WINDOW) or 1
        cuts = np.linspace(start, end, count + 1).round().astype(int).tolist()
        for first, last in pairwise(cuts):
            opening = max(min((first + last - WINDOW) // 2, end - WINDOW), start)
            edge = edges[start] if first == start else Edge.NOTHING
            windows.append(Window(first, last, range(opening, min(opening + WINDOW, end)), edge))
    return windows


def pauses_before(numbers: np.ndarray) -> np.ndarray:
    """Return how many frames of silence were taken out before each frame."""
    return np.diff(numbers, prepend=numbers[0] - 1) - 1


def _edges(numbers: np.ndarray, sentences: Sequence[Seconds]) -> dict[int, Edge]:
    pauses, edges, places = pauses_before(numbers), {0: Edge.SENTENCE}, [0, len(numbers)]

    def add(at: int, edge: Edge, room: int) -> None:
        n = bisect_left(places, at, 1, len(places) - 1)
        if min(at - places[n - 1], places[n] - at) >= room:
            places.insert(n, at)
            edges[at] = edge

    for at in np.searchsorted(numbers, np.divide(sentences, FRAME_SECONDS)).tolist():
        near = np.arange(max(at - REACH, 0), min(at + REACH + 1, len(numbers)))
        best = near[(np.log1p(pauses[near]) - np.abs(near - at) / REACH).argmax()]
        add(int(best), Edge.SENTENCE, SHORTEST_SENTENCE)
    for at in np.argsort(-pauses, kind="stable")[: np.sum(pauses >= PAUSE)].tolist():
        add(at, Edge.PAUSE, SHORTEST_PHRASE)
    return edges
