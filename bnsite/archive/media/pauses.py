"""Find the pauses on either side of some words, in the sound itself.

A recogniser's word times can be a few tenths of a second out, so they only say where to look.
"""

from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

import numpy as np

from transcription.audio import RATE, Samples
from transcription.words import Hypothesis, Seconds, Word, middle

# What is kept of a long pause.
MARGIN: Seconds = 0.15
# A word is often timed from a little after its first sound.
LAG: Seconds = 0.06
# How far a cut may move from where the word times put it.
REACH: Seconds = 0.4
# How many decibels quieter a place must be, for each second that it lies further off.
DISTANCE_COST = 40
# Whatever is this many decibels under the loudest sound nearby is equally quiet.
QUIET = 35
# Levels are taken over a window that outlasts the silence inside a "p" or a "t".
FRAME: Seconds = 0.01
WINDOW: Seconds = 0.14

# Yields the sound between two times, at RATE.
Reader = Callable[[Seconds, Seconds], Iterable[Samples]]


class Cut(NamedTuple):
    start: Seconds
    end: Seconds


def cut_points(read: Reader, words: Hypothesis, span: slice) -> Cut:
    """Return the times at which to cut, so that all of `words[span]` is heard and no other word.

    A cut never passes the middle of a word, so the same words lie within it.
    """
    first, last = words[span.start], words[span.stop - 1]
    start, earliest = max(first.start - MARGIN, 0), 0.0
    if span.start:
        before = words[span.start - 1]
        start, earliest = max(start, _between(before, first)), middle(before)
    end, latest = last.end + MARGIN, inf
    if span.stop < len(words):
        after = words[span.stop]
        end, latest = min(end, _between(last, after)), middle(after)
    return Cut(
        _quietest(read, start, earliest, middle(first)), _quietest(read, end, middle(last), latest)
    )


def _between(word: Word, following: Word) -> Seconds:
    return max(min((word.end + following.start) / 2, following.start - LAG), middle(word))


def _quietest(read: Reader, expected: Seconds, earliest: Seconds, latest: Seconds) -> Seconds:
    """Return the time between two others that is both quiet and near to the expected one."""
    opening = max(expected - REACH - WINDOW, 0)
    levels = _levels(read(opening, expected + REACH + WINDOW))
    times = opening + (np.arange(len(levels)) + 0.5) * FRAME
    distances = np.abs(times - expected)
    allowed = (earliest < times) & (times < latest) & (distances <= REACH)
    if not allowed.any():
        return round(expected, 3)
    costs = np.maximum(levels, levels.max() - QUIET) + DISTANCE_COST * distances
    return round(float(times[allowed][costs[allowed].argmin()]), 3)


def _levels(blocks: Iterable[Samples]) -> Samples:
    """Return the level around each frame, in decibels."""
    size, window = round(FRAME * RATE), np.hanning(round(WINDOW / FRAME) + 1)
    samples = np.concatenate([np.zeros(0, np.float32), *blocks])
    if len(samples) < size:
        return np.zeros(0, np.float32)
    # The variance leaves out an offset and most hum.
    power = samples[: len(samples) // size * size].reshape(-1, size).var(1)
    smooth = np.convolve(np.pad(power, len(window) // 2, "edge"), window / window.sum(), "valid")
    return np.asarray(10 * np.log10(smooth + 1e-12), np.float32)
