"""Speech, music, noise and silence, and what speech is heard against, a second at a time."""

from itertools import groupby
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter, rank_filter, uniform_filter1d

from transcription.audio.levels import FRAME_SECONDS
from transcription.words import Seconds

# In frames.
CELL, NOTE = 32, 3
# A judgement rests on this many cells around it.
AROUND = 5
BIN_HERTZ = 15.625
# In dB: below full scale; of speech over its gaps; of the voice's band over treble and over bass.
SILENT, CLEAN, NO_TREBLE, NO_BASS = -58, 22, 38, 14
# The correlation of two spectra that are a NOTE apart.
MUSICAL = 0.115
SPOKEN_SHARE = 0.3
CONDITIONS = ("clean", "telephone", "music", "noise")
SOUNDS = ("silence", "music", "noise")
MEASURES = np.dtype(
    [(name, "f4") for name in ("speech", "level", "floor", "notes", "voice", "treble", "bass")]
)


class Stretch(NamedTuple):
    start: Seconds
    end: Seconds
    # "speech", or one of SOUNDS.
    sound: str
    # For speech, one of CONDITIONS.
    condition: str


def measure(power: np.ndarray, levels: np.ndarray, is_speech: np.ndarray) -> np.ndarray:
    """Measure each cell from its frames' spectra, which are given as power and in dB."""
    starts = np.arange(0, len(power), CELL)
    sizes = np.diff(starts, append=len(power))

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values.astype(np.float32), starts) / sizes

    def band(spectra: np.ndarray, low: float, high: float) -> np.ndarray:
        return spectra[:, round(low / BIN_HERTZ) : round(high / BIN_HERTZ)]

    # A note keeps its fine structure from one moment to the next. So does a hum, but all the time.
    fine = band(levels, 60, 2500) - uniform_filter1d(band(levels, 60, 2500), 11, 1)
    fine -= fine.sum(0) / (len(fine) + 10 * CELL)
    fine /= np.linalg.norm(fine, axis=1, keepdims=True) + 1e-6
    held = np.einsum("tf,tf->t", fine, np.roll(fine, NOTE, 0))
    # What is behind a voice shows in its gaps.
    whole = band(power, 50, 8000).sum(1)
    louder = np.maximum(whole, np.roll(whole, NOTE))
    is_gap = ~is_speech | (louder <= 2 * np.minimum.reduceat(louder, starts).repeat(sizes))
    bands = (band(power, *edges).sum(1) for edges in ((300, 3400), (4500, 8000), (50, 200)))
    floors, notes = np.minimum.reduceat(whole, starts), mean(held * is_gap) / mean(is_gap)
    columns = [mean(is_speech), mean(whole), floors, notes, *map(mean, bands)]
    return np.rec.fromarrays(columns, MEASURES)


def stretches(cells: np.ndarray, length: Seconds) -> list[Stretch]:
    """Classify the cells, and join neighbours of one class into stretches."""
    # A breath between two sentences is no silence.
    is_speech = cells["speech"] > SPOKEN_SHARE
    is_speech[1:-1] |= is_speech[:-2] & is_speech[2:]
    found, first = [], 0
    for is_spoken, run in groupby(is_speech.tolist()):
        own = cells[first : first + len(list(run))]
        for label, same in groupby(_conditions(own) if is_spoken else _sounds(own)):
            last = first + len(list(same))
            start, end = (round(min(n * CELL * FRAME_SECONDS, length), 2) for n in (first, last))
            names = ("speech", CONDITIONS[label]) if is_spoken else (SOUNDS[label], "")
            found.append(Stretch(start, end, *names))
            first = last
    return found


def _sounds(cells: np.ndarray) -> np.ndarray:
    is_silent = _decibels(cells["level"]) < SILENT
    is_music = _around(cells["notes"] * ~is_silent) > MUSICAL * _around(1.0 * ~is_silent)
    return np.select([is_silent, is_music], [0, 1], 2)


def _conditions(cells: np.ndarray) -> np.ndarray:
    level, voice, treble, bass = (
        _decibels(_around(cells[name])) for name in ("level", "voice", "treble", "bass")
    )
    is_narrow = (voice - treble > NO_TREBLE) & (voice - bass > NO_BASS)
    # Music has gaps of its own, so it is judged by the second quietest cell.
    is_music = _around(_around(cells["notes"])) > MUSICAL
    floors = (rank_filter(cells["floor"], rank, AROUND) for rank in (1, 0))
    is_covered = level - _decibels(np.where(is_music, *floors)) < CLEAN
    is_narrow, is_covered, is_music = (
        median_filter(marks, AROUND) for marks in (is_narrow, is_covered, is_music)
    )
    return np.select([is_narrow, is_covered & is_music, is_covered], [1, 2, 3], 0)


def _around(values: np.ndarray) -> np.ndarray:
    return uniform_filter1d(values, AROUND)


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power.clip(1e-12))
