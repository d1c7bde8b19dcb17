"""Who spoke when: cut the speech into windows, embed and cluster them, and place each change."""

import weakref
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np

from transcription.audio import Samples
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.vad import FRAME
from transcription.diarisation.clustering import cluster, weighted_sums
from transcription.diarisation.speaker_encoders import SpeakerEncoder
from transcription.diarisation.turns import Turn
from transcription.diarisation.windows import WINDOW, Edge, Window, pauses_before, windows_of
from transcription.words import Seconds

WINDOWS_AT_ONCE = 64
# What a change of speaker costs, in cosine summed over windows.
CHANGE_COSTS = {Edge.SENTENCE: 0.01, Edge.PAUSE: 0.08, Edge.NOTHING: 0.12}
COSTS_WITHOUT_SENTENCES = {Edge.SENTENCE: 0.04, Edge.PAUSE: 0.04, Edge.NOTHING: 0.08}
# In windows. If sentences are longer than this on average, the words have no full stops.
LONGEST_SENTENCES = 20
_STORED = np.dtype(np.float16)


@dataclass(frozen=True)
class Speakers:
    model: str
    turns: list[Turn]
    # A unit vector for each speaker.
    voiceprints: np.ndarray


class Diariser:
    def __init__(self, encoder: SpeakerEncoder, scratch: Path | None = None) -> None:
        self._encoder = encoder
        # The speech waits for its words in a file with no name, since an hour of it is 115 MB.
        self._speech = TemporaryFile(dir=scratch)  # noqa: SIM115
        weakref.finalize(self, self._speech.close)
        self._numbers: list[np.ndarray] = [np.zeros(0, np.int64)]

    def add(self, frames: Samples, numbers: np.ndarray) -> None:
        """Add frames of speech, with their numbers in the recording."""
        self._speech.write(frames.astype(_STORED).tobytes())
        self._numbers.append(numbers)

    def finish(self, sentences: Sequence[Seconds] = ()) -> Speakers:
        """Return the speakers of all that was added, given the times at which sentences start."""
        numbers = np.concatenate(self._numbers)
        if not len(numbers):
            return Speakers(self._encoder.name, [], np.zeros((0, 0), np.float32))
        windows = windows_of(numbers, sentences)
        vectors = np.concatenate(
            [
                self._encoder(np.stack(list(map(self._samples, windows[n : n + WINDOWS_AT_ONCE]))))
                for n in range(0, len(windows), WINDOWS_AT_ONCE)
            ]
        )
        return speakers_in(windows, vectors, numbers, self._encoder)

    def _samples(self, window: Window) -> Samples:
        size = FRAME * _STORED.itemsize
        self._speech.seek(window.heard.start * size)
        samples = np.frombuffer(self._speech.read(len(window.heard) * size), _STORED)
        # A short one is repeated to the full length.
        return np.resize(samples.astype(np.float32), WINDOW * FRAME)


def speakers_in(
    windows: list[Window], vectors: np.ndarray, numbers: np.ndarray, encoder: SpeakerEncoder
) -> Speakers:
    weights = np.array([(window.last - window.first) / WINDOW for window in windows])
    sentences = sum(window.edge == Edge.SENTENCE for window in windows[1:])
    has_sentences = sentences * LONGEST_SENTENCES >= len(windows)
    table = CHANGE_COSTS if has_sentences else COSTS_WITHOUT_SENTENCES
    costs = np.array([table[window.edge] for window in windows])
    labels = cluster(vectors, weights, costs, encoder.same_here)
    sums = weighted_sums(vectors, weights, labels).astype(np.float32)
    prints = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-9)
    return Speakers(encoder.name, _turns(windows, labels, vectors, prints, numbers), prints)


def _turns(
    windows: list[Window],
    labels: np.ndarray,
    vectors: np.ndarray,
    prints: np.ndarray,
    numbers: np.ndarray,
) -> list[Turn]:
    changes = np.flatnonzero(np.diff(labels)) + 1
    pauses, edges = pauses_before(numbers), [0]
    for n in changes.tolist():
        earlier, later = windows[n - 1 : n + 1]
        if later.edge == Edge.SENTENCE:
            edges.append(later.first)
            continue
        # How much of each of the two windows is the earlier voice tells where the change is.
        before, after = prints[labels[n - 1 : n + 1]]
        odds = vectors[n - 1 : n + 1] @ (before - after) / (1 - before @ after + 1e-6)
        lengths = earlier.last - earlier.first, later.last - later.first
        guess = earlier.first + np.clip(0.5 + odds / 1.4, 0, 1) @ lengths
        near = np.arange(max(earlier.first, edges[-1]) + 1, later.last)
        edges.append(int(near[(np.log1p(pauses[near]) - np.abs(near - guess) / 10).argmax()]))
    spans = zip(pairwise([*edges, len(numbers)]), labels[[0, *changes]].tolist(), strict=True)
    return [
        Turn(_seconds(numbers[first]), _seconds(numbers[last - 1] + 1), label + 1)
        for (first, last), label in spans
    ]


def _seconds(frame: int) -> Seconds:
    return round(float(frame * FRAME_SECONDS), 2)
