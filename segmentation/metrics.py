"""How well boundaries were found. The reference always comes first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class BoundaryCounts:
    matched: int = 0
    reference: int = 0
    found: int = 0

    def __add__(self, other: "BoundaryCounts") -> "BoundaryCounts":
        return BoundaryCounts(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def f(self) -> float:
        total = self.reference + self.found
        return 2 * self.matched / total if total else 1


def match_boundaries(
    reference: Sequence[float], found: Sequence[float], tolerance: float
) -> BoundaryCounts:
    """One to one, in words or in seconds. Neither list includes the recording's start or end."""
    waiting, matched = sorted(found, reverse=True), 0
    for boundary in sorted(reference):
        while waiting and waiting[-1] < boundary - tolerance:
            waiting.pop()
        if waiting and waiting[-1] <= boundary + tolerance:
            waiting.pop()
            matched += 1
    return BoundaryCounts(matched, len(reference), len(found))


def pk(reference: Sequence[int], found: Sequence[int], words: int) -> float:
    """How often the two disagree on whether words half a story apart are in the same one."""
    width = max(round(words / (len(reference) + 1) / 2), 2)
    if width >= words:
        return 0

    def is_same_story(boundaries: Sequence[int]) -> np.ndarray:
        story = np.searchsorted(sorted(boundaries), np.arange(words), "right")
        return np.asarray(story[width:] == story[:-width])

    return float(np.mean(is_same_story(reference) != is_same_story(found)))
