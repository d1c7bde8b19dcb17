"""Pack a recording's speech into chunks that end at pauses.

Everything far from speech is left out, so a chunk has a clock of its own. Each frame of speech is
in exactly one chunk: nothing overlaps, so no word is heard twice.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.voice import FRAME, FRAME_SECONDS
from transcription.words import Hypothesis, Seconds, Word

SPEECH = 0.5
SURELY_SPEECH = 0.99
# The rest are in frames. Music fools the detector only in short, unsure bursts, so speech must
# last a moment, and either be sure or fill a third of its neighbourhood.
SHORTEST_SPEECH = 5
NEIGHBOURHOOD = 95
MARGIN = 12
PAUSE_WIDTH = 15
SHORTEST_CHUNK = 8


@dataclass(frozen=True)
class Timeline:
    """For each frame of a chunk: its number in the recording, and its probability of speech."""

    frames: NDArray[np.int64]
    speech: Samples

    @property
    def seconds(self) -> Seconds:
        return len(self.frames) * FRAME_SECONDS

    @property
    def end(self) -> Seconds:
        return float(self.frames[-1] + 1) * FRAME_SECONDS

    def place(self, words: Hypothesis) -> Hypothesis:
        """Move words from the chunk's clock to the recording's."""
        shifts = self.frames - np.arange(len(self.frames))
        return [self._place(word, shifts) for word in words]

    def _place(self, word: Word, shifts: NDArray[np.int64]) -> Word:
        # A word stays on one side of a stretch that was left out: the side with its middle.
        shift = shifts[min(int((word.start + word.end) / 2 / FRAME_SECONDS), len(shifts) - 1)]
        first, last = np.searchsorted(shifts, [shift, shift + 1]) * FRAME_SECONDS
        start, end = np.clip([word.start, word.end], first, last) + shift * FRAME_SECONDS
        return word._replace(start=round(float(start), 3), end=round(float(end), 3))


@dataclass(frozen=True)
class Chunk:
    samples: Samples
    timeline: Timeline

    def __len__(self) -> int:
        return len(self.timeline.frames)

    def __getitem__(self, frames: slice) -> "Chunk":
        timeline = Timeline(self.timeline.frames[frames], self.timeline.speech[frames])
        return Chunk(self.samples.reshape(-1, FRAME)[frames].ravel(), timeline)


def speech_chunks(voice: Iterable[tuple[Samples, Samples]], longest: Seconds) -> Iterator[Chunk]:
    limit = int(longest / FRAME_SECONDS)
    waiting = np.zeros(0, _FRAME_RECORD)
    for frames in _near_speech(voice):
        waiting = np.concatenate([waiting, frames])
        while len(waiting) > limit + PAUSE_WIDTH:
            cut = best_pause(waiting["speech"], limit * 2 // 3, limit)
            yield _chunk(waiting[:cut])
            waiting = waiting[cut:]
    if len(waiting) > limit:
        cut = best_pause(waiting["speech"], limit // 3, limit * 2 // 3)
        yield _chunk(waiting[:cut])
        waiting = waiting[cut:]
    if len(waiting) >= SHORTEST_CHUNK:
        yield _chunk(waiting)


def best_pause(speech: Samples, first: int, last: int) -> int:
    """The frame in first..last to cut at: the middle of a long pause, and a late one if equal."""
    around = np.convolve(speech, np.hanning(PAUSE_WIDTH) / np.hanning(PAUSE_WIDTH).sum(), "same")
    return first + int(np.argmin(around[first:last] + np.linspace(0.1, 0, last - first)))


_FRAME_RECORD = np.dtype([("number", "i8"), ("speech", "f4"), ("samples", "f4", FRAME)])


def _chunk(records: NDArray[np.void]) -> Chunk:
    timeline = Timeline(records["number"].copy(), records["speech"].copy())
    return Chunk(records["samples"].ravel(), timeline)


def _near_speech(voice: Iterable[tuple[Samples, Samples]]) -> Iterator[NDArray[np.void]]:
    """Keep the frames within MARGIN of speech. A frame waits until what follows it is known."""
    reach = MARGIN + SHORTEST_SPEECH + NEIGHBOURHOOD // 2
    held = np.zeros(reach, _FRAME_RECORD)
    count = 0
    for samples, speech in voice:
        new = np.zeros(len(speech), _FRAME_RECORD)
        new["number"], new["speech"], new["samples"] = np.arange(len(new)) + count, speech, samples
        count += len(new)
        held = np.concatenate([held, new])
        if len(held) > 2 * reach:
            yield _kept(held, reach)
            held = held[-2 * reach :]
    yield _kept(np.concatenate([held, np.zeros(reach, _FRAME_RECORD)]), reach)


def _kept(records: NDArray[np.void], reach: int) -> NDArray[np.void]:
    def count(marks: NDArray[np.bool_], width: int) -> NDArray[np.float64]:
        return np.convolve(marks, np.ones(width), "same")

    likely, sure = records["speech"] > SPEECH, records["speech"] > SURELY_SPEECH
    lasting = count(likely, SHORTEST_SPEECH) == SHORTEST_SPEECH
    supported = (count(sure, NEIGHBOURHOOD) > 0) | (
        count(likely, NEIGHBOURHOOD) > NEIGHBOURHOOD / 3
    )
    near = count(lasting & supported, 2 * MARGIN + SHORTEST_SPEECH) > 0
    return records[reach:-reach][near[reach:-reach]]
