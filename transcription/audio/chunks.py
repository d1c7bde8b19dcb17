"""Pack a recording's speech into chunks that end at pauses.

Everything far from speech is left out, so a chunk has a clock of its own. Each frame of speech is
in exactly one chunk: nothing overlaps, so no word is recognised twice.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.audio.levels import FRAME_SECONDS
from transcription.audio.vad import FRAME, Frames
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
SHORTEST_PHRASE, LONGEST_PHRASE = 32, 140


@dataclass(frozen=True)
class Timeline:
    """For each frame of a chunk: its number in the recording, and its probability of speech."""

    frames: NDArray[np.int64]
    speech: Samples

    @property
    def seconds(self) -> Seconds:
        return len(self.frames) * FRAME_SECONDS

    @property
    def start(self) -> Seconds:
        return float(self.frames[0]) * FRAME_SECONDS

    @cached_property
    def phrases(self) -> list[tuple[int, int]]:
        """Return ranges of frames, a few seconds each, that are cut at the longest pauses."""
        return list(pairwise(_cuts(self.speech, SHORTEST_PHRASE, LONGEST_PHRASE)))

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

    def __getitem__(self, frames: slice) -> Chunk:
        timeline = Timeline(self.timeline.frames[frames], self.timeline.speech[frames])
        return Chunk(self.samples.reshape(-1, FRAME)[frames].ravel(), timeline)


def joined(chunks: Sequence[Chunk]) -> Chunk:
    """Join chunks end to end."""
    parts = ((chunk.samples, chunk.timeline.frames, chunk.timeline.speech) for chunk in chunks)
    samples, frames, speech = map(np.concatenate, zip(*parts, strict=True))
    return Chunk(samples, Timeline(frames, speech))


def divided(chunk: Chunk, longest: Seconds) -> list[Chunk]:
    """Cut it at pauses, until no part is too long."""
    limit = int(longest / FRAME_SECONDS)
    return [chunk[a:b] for a, b in pairwise(_cuts(chunk.timeline.speech, limit // 3, limit))]


def speech_chunks(detected: Iterable[Frames], longest: Seconds) -> Iterator[Chunk]:
    """Pack the frames near speech into chunks of at most `longest` seconds, cut at pauses."""
    limit = int(longest / FRAME_SECONDS)
    waiting = np.zeros(0, _FRAME_RECORD)
    for frames in _near_speech(detected):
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
    """Return the frame in first..last to cut at: the middle of a long pause, preferably late."""
    return first + int(np.argmin(_around(speech)[first:last] + np.linspace(0.1, 0, last - first)))


def _around(speech: Samples, width: int = PAUSE_WIDTH) -> NDArray[np.float64]:
    weights = np.hanning(width) / np.hanning(width).sum()
    return np.convolve(np.pad(speech, width // 2, "edge"), weights, "valid")


def _cuts(speech: Samples, shortest: int, longest: int) -> list[int]:
    """Return both ends, and between them the best pauses that leave no part too long."""
    around, cuts = _around(speech, 2 * MARGIN + 1), {0, len(speech)}
    parts = [(0, len(speech))]
    while parts:
        first, last = parts.pop()
        if last - first > longest:
            inner = around[first + shortest : last - shortest]
            # With no pause at all, the middle.
            off_centre = np.abs(np.linspace(-0.02, 0.02, len(inner)))
            cuts.add(cut := first + shortest + int(np.argmin(inner + off_centre)))
            parts += [(first, cut), (cut, last)]
    return sorted(cuts)


_FRAME_RECORD = np.dtype([("number", "i8"), ("speech", "f4"), ("samples", "f4", FRAME)])


def _chunk(records: NDArray[np.void]) -> Chunk:
    timeline = Timeline(records["number"].copy(), records["speech"].copy())
    return Chunk(records["samples"].ravel(), timeline)


def _near_speech(detected: Iterable[Frames]) -> Iterator[NDArray[np.void]]:
    """Keep the frames within MARGIN of speech. A frame waits until what follows it is known."""
    reach = MARGIN + SHORTEST_SPEECH + NEIGHBOURHOOD // 2
    held = np.zeros(reach, _FRAME_RECORD)
    count = 0
    for samples, speech, _ in detected:
        new = np.zeros(len(speech), _FRAME_RECORD)
        new["number"], new["speech"], new["samples"] = np.arange(len(new)) + count, speech, samples
        count += len(new)
        held = np.concatenate([held, new])
        if len(held) > 2 * reach:
            yield _kept(held, reach)
            held = held[-2 * reach :]
    yield _kept(np.concatenate([held, np.zeros(reach, _FRAME_RECORD)]), reach)


def _kept(records: NDArray[np.void], reach: int) -> NDArray[np.void]:
    near = _count(lasting_speech(records["speech"]), 2 * MARGIN + 1) > 0
    return records[reach:-reach][near[reach:-reach]]


def lasting_speech(speech: Samples) -> NDArray[np.bool_]:
    """Mark the frames that are speech, given each one's probability of being so."""
    likely, sure = speech > SPEECH, speech > SURELY_SPEECH
    lasting = _count(likely, SHORTEST_SPEECH) == SHORTEST_SPEECH
    supported = (_count(sure, NEIGHBOURHOOD) > 0) | (
        _count(likely, NEIGHBOURHOOD) > NEIGHBOURHOOD / 3
    )
    return _count(lasting & supported, SHORTEST_SPEECH) > 0


def _count(marks: NDArray[np.bool_], width: int) -> NDArray[np.float64]:
    return np.convolve(marks, np.ones(width))[width // 2 :][: len(marks)]
