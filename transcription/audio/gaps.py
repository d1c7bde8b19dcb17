"""Speech that got no words."""

from collections.abc import Iterable

import numpy as np

from transcription.audio.chunks import SPEECH, Timeline
from transcription.audio.levels import FRAME_SECONDS
from transcription.words import Hypothesis, Seconds, Stretch, Word

# A word takes at most this long, and this much more for each letter and digit.
WORD, LETTER, DIGIT = 0.4, 0.08, 0.5
# Whisper stretches a word over speech that it skips. It counts as stretched at this much too long.
STRETCH: Seconds = 0.4
# Word times are only this exact.
SLACK: Seconds = 0.15
# Less speech than this is a hesitation, a laugh or a cough.
SHORTEST_GAP: Seconds = 0.9
# Words that are typed into a gap share its time evenly, so it is best kept this short.
LONGEST_GAP: Seconds = 20
# A gap goes on across a pause that is shorter than this.
LONGEST_PAUSE: Seconds = 0.8


def gaps_in(words: Hypothesis, timeline: Timeline, language: str = "") -> list[Stretch]:
    """Find the speech that has no words.

    Words are on the chunk's clock, gaps on the recording's.
    """
    times = (timeline.frames * FRAME_SECONDS).tolist()
    return [
        Stretch(round(times[first], 3), round(times[last - 1] + FRAME_SECONDS, 3), language)
        for first, last in uncovered(words, timeline)
    ]


def is_stretched(word: Word) -> bool:
    return word.end - word.start > _longest(word.text) + STRETCH


def shortened(word: Word) -> Word:
    """Cut a stretched word down to the longest time that it can have taken."""
    return word._replace(end=word.start + _longest(word.text)) if is_stretched(word) else word


def uncovered(words: Iterable[Word], timeline: Timeline) -> list[tuple[int, int]]:
    """Return the ranges of a chunk's frames that hold speech but none of these words."""
    is_left = timeline.speech > SPEECH
    starts = []
    for word in map(shortened, words):
        first = max(int((word.start - SLACK) / FRAME_SECONDS), 0)
        is_left[first : int((word.end + SLACK) / FRAME_SECONDS) + 1] = False
        starts.append(word.start / FRAME_SECONDS)
    frames = np.flatnonzero(is_left)
    is_parted = np.diff(timeline.frames[frames]) > LONGEST_PAUSE / FRAME_SECONDS
    is_parted |= np.diff(np.searchsorted(starts, frames)) > 0
    runs = np.split(frames, np.flatnonzero(is_parted) + 1)
    return [(int(r[0]), int(r[-1]) + 1) for r in runs if len(r) >= SHORTEST_GAP / FRAME_SECONDS]


def _longest(text: str) -> Seconds:
    # A symbol such as % or a Chinese character stands for a word, as a digit does.
    signs = sum(c.isdigit() or c in "%$£€&" or c >= "\u3040" for c in text)
    # An acronym is spelt out.
    letters = sum(map(str.isalpha, text)) * (3 if text[1:].isupper() else 1)
    return WORD + LETTER * letters + DIGIT * signs
