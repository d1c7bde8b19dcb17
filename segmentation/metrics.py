"""How well boundaries were found. The reference always comes first."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class BoundaryCounts:
    matched: int = 0
    reference: int = 0
    found: int = 0

    def __add__(self, other: BoundaryCounts) -> BoundaryCounts:
        return BoundaryCounts(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def precision(self) -> float:
        """Return the share of found boundaries that match.

        With none found, it is 1 if none exist.
        """
        return self.matched / self.found if self.found else float(not self.reference)

    @property
    def recall(self) -> float:
        return self.matched / self.reference if self.reference else float(not self.found)

    @property
    def f(self) -> float:
        total = self.reference + self.found
        return 2 * self.matched / total if total else 1.0


@dataclass(frozen=True)
class WindowErrors:
    """Counts of the places where a window of half a story can stand."""

    windows: int = 0
    # One side has a boundary in the window, and the other has none.
    split_wrongly: int = 0
    # They have different numbers of boundaries in it.
    miscounted: int = 0

    def __add__(self, other: WindowErrors) -> WindowErrors:
        return WindowErrors(*(mine + vars(other)[name] for name, mine in vars(self).items()))

    @property
    def pk(self) -> float:
        return self.split_wrongly / max(self.windows, 1)

    @property
    def windowdiff(self) -> float:
        return self.miscounted / max(self.windows, 1)


def window_errors(
    reference: Sequence[float], found: Sequence[float], length: float
) -> WindowErrors:
    """Count the errors behind Pk and WindowDiff. Places are rounded to whole words or seconds.

    >>> window_errors([10], [11], length=20)
    WindowErrors(windows=15, split_wrongly=2, miscounted=2)
    """
    size = round(length)
    width = max(round(size / (len(reference) + 1) / 2), 2)
    if width >= size:
        return WindowErrors()

    def boundaries_in_each_window(boundaries: Sequence[float]) -> np.ndarray:
        story = np.searchsorted(np.round(sorted(boundaries)), np.arange(size), "right")
        return np.asarray(story[width:] - story[:-width])

    true, guessed = map(boundaries_in_each_window, (reference, found))
    return WindowErrors(
        len(true), int(((true > 0) != (guessed > 0)).sum()), int((true != guessed).sum())
    )


def match_boundaries(
    reference: Sequence[float], found: Sequence[float], tolerance: float
) -> BoundaryCounts:
    """Match found boundaries one to one with the reference's, within a tolerance.

    Both lists are in words or in seconds, and leave out the recording's start and end.

    >>> match_boundaries([100, 200], [104, 150], tolerance=5).f
    0.5
    """
    waiting, matched = sorted(found, reverse=True), 0
    for boundary in sorted(reference):
        while waiting and waiting[-1] < boundary - tolerance:
            waiting.pop()
        if waiting and waiting[-1] <= boundary + tolerance:
            waiting.pop()
            matched += 1
    return BoundaryCounts(matched, len(reference), len(found))
