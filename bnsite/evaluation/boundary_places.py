"""A recording's story boundaries, both as times and as positions in one of its texts."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bnsite.evaluation.models import BoundaryList
from segmentation.boundary_files import WORDS
from transcription.words import Hypothesis, Seconds

# Two systems time the same word a little apart.
GRACE: Seconds = 0.2


class Places(NamedTuple):
    """The same boundaries in both units. Where a text lacks a story, two share a position."""

    times: list[Seconds]
    positions: list[int]


@dataclass(frozen=True)
class TimedText:
    words: Hypothesis
    starts: np.ndarray
    # The start of each word of the reference, which is what a list's positions count.
    clock: np.ndarray
    # When the recording's first word is said.
    opening: Seconds
    is_reference: bool = False

    def at(self, positions: list[int]) -> Places:
        last = len(self.starts) - 1
        return Places([float(self.starts[n]) for n in positions if n <= last], positions)

    def places_of(self, boundaries: BoundaryList | None) -> Places:
        if not boundaries:
            return Places([], [])
        places = sorted(boundaries.places)
        if boundaries.unit == WORDS:
            positions = [int(place) for place in places if 0 < place < len(self.clock)]
            if self.is_reference:
                return self.at(positions)
            times = self.clock[positions].tolist()
        else:
            # A list may open with the first story's start. Any more are words that went unheard.
            times = places[1:] if places and places[0] <= self.opening + GRACE else places
        return Places(times, np.searchsorted(self.starts, np.array(times) - GRACE).tolist())

    def evenly_spaced(self, count: int) -> Places:
        spread = {len(self.words) * n // (count + 1) for n in range(1, count + 1)}
        return self.at(sorted(spread - {0}))


def timed_texts(
    main: Hypothesis, said: Hypothesis, clock: np.ndarray
) -> tuple[TimedText, TimedText | None]:
    """Return the text that the segmenters read, and the reference's if there is one."""
    starts = np.array([word.start for word in main])
    opening = float(min([*starts[:1], *clock[:1]], default=0))
    reference = TimedText(said, clock, clock, opening, is_reference=True) if said else None
    return TimedText(main, starts, clock, opening), reference
