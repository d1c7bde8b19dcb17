"""Find audio that repeats, by pairs of spectral peaks (Wang 2003). A voice on top leaves enough."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter

from transcription.audio.levels import FRAME_SECONDS
from transcription.words import Seconds

PEAK = np.dtype([("frame", "<i4"), ("bin", "u1")])
# From 125 Hz to 4 kHz, which a telephone line and a low bit rate keep.
LOWEST, HIGHEST = 8, 256
# A peak is the loudest within this many frames and bins, and above this many dB.
NEIGHBOURHOOD, QUIETEST = (9, 17), -75
# Each peak is paired with this many later ones.
FAN, FURTHEST = 12, 63
# A pair that is this common in one recording is a hum or a tone.
MOST_ALIKE = 200
# A repeat has this many of its peaks paired alike, and no gap between them that is longer.
FEWEST_PEAKS = 12
LONGEST_GAP: Seconds = 2
SHORTEST: Seconds = 1
MOMENT, CROWD = 0.1, 0.6


class Match(NamedTuple):
    start: Seconds
    end: Seconds
    # What to add to those for the times in the other.
    shift: Seconds
    peaks: int


def peaks_in(levels: np.ndarray, first: int) -> np.ndarray:
    """Find the spectral peaks in `levels`, the spectra in dB of the frames from `first` on."""
    band = levels[:, LOWEST:HIGHEST]
    frames, bins = np.nonzero((band == maximum_filter(band, NEIGHBOURHOOD)) & (band > QUIETEST))
    return np.rec.fromarrays([frames + first, bins + LOWEST], PEAK)


@dataclass(frozen=True)
class Fingerprint:
    # In order of time.
    peaks: np.ndarray

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> Fingerprint:
        return cls(np.frombuffer(packed, PEAK))

    @property
    def length(self) -> Seconds:
        return float(self.peaks["frame"].max(initial=0) * FRAME_SECONDS)

    def pack(self) -> bytes:
        return self.peaks.astype(PEAK).tobytes()

    def between(self, start: Seconds, end: Seconds) -> Fingerprint:
        """Return the part between two times, with `start` as its time zero."""
        edges = round(start / FRAME_SECONDS), round(end / FRAME_SECONDS) + 1
        own = self.peaks[slice(*np.searchsorted(self.peaks["frame"], edges))].copy()
        own["frame"] -= edges[0]
        return Fingerprint(own)

    def matches_in(self, other: Fingerprint) -> Iterator[Match]:
        """Yield each stretch that `other` has too.

        Given itself, yield each that comes again later.
        """
        keys, firsts, seconds = self._pairs
        own, theirs = _joined(keys, other._pairs[0])
        frames = self.peaks["frame"].astype(np.int64)
        shifts = other.peaks["frame"][other._pairs[1][theirs]] - frames[firsts[own]]
        if other is self:
            own, shifts = own[later := shifts > LONGEST_GAP / FRAME_SECONDS], shifts[later]
        # Two airings are rarely a whole number of frames apart, so neighbouring shifts count as
        # one.
        gap = round(LONGEST_GAP / FRAME_SECONDS)
        for parity in (0, 1):
            places = (shifts + parity) // 2 * 2**22 + frames[firsts[own]]
            order = np.argsort(places)
            edges = np.flatnonzero(np.diff(places[order], prepend=-np.inf, append=np.inf) > gap)
            for n in np.flatnonzero(np.diff(edges) >= FEWEST_PEAKS):
                run = order[edges[n] : edges[n + 1]]
                found = np.unique([firsts[own[run]], seconds[own[run]]])
                times = _crowded(frames[found] * FRAME_SECONDS)
                if len(times) >= FEWEST_PEAKS and np.ptp(times) >= SHORTEST:
                    shift = np.median(shifts[run]) * FRAME_SECONDS
                    yield Match(float(times[0]), float(times[-1]), float(shift), len(times))

    @cached_property
    def _pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each pair's key, in order, and the numbers of its two peaks."""
        frames, bins = self.peaks["frame"], self.peaks["bin"].astype(np.int32)
        firsts = np.repeat(np.arange(len(frames), dtype=np.int32), FAN)
        seconds = np.searchsorted(frames, frames + 2).repeat(FAN) + np.tile(
            np.arange(FAN), len(frames)
        )
        firsts, seconds = firsts[kept := seconds < len(frames)], seconds[kept].astype(np.int32)
        delays = frames[seconds] - frames[firsts]
        keys = (bins[firsts] << 8 | bins[seconds]) << 6 | delays
        order = np.flatnonzero(delays <= FURTHEST)
        order = order[np.argsort(keys[order])]
        return keys[order], firsts[order], seconds[order]


def _crowded(times: np.ndarray) -> np.ndarray:
    """Keep the times with other moments nearby, since one vowel's harmonics can agree by chance."""
    moments = np.unique(times // MOMENT) * MOMENT
    near = np.searchsorted(moments, times + CROWD) - np.searchsorted(moments, times - CROWD)
    return times[near > 2]


def _joined(keys: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of every two that are equal. Both are in order."""
    lows = np.searchsorted(others, keys)
    counts = np.searchsorted(others, keys, "right") - lows
    own_counts = np.searchsorted(keys, keys, "right") - np.searchsorted(keys, keys)
    counts[np.maximum(counts, own_counts) > MOST_ALIKE] = 0
    own = np.repeat(np.arange(len(keys)), counts)
    return own, np.arange(len(own)) - (counts.cumsum() - counts - lows).repeat(counts)
