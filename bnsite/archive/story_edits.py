"""People's edits to stories, as a layer over the machine's boundaries.

Every edit says the same kind of thing: between two times, the stories start exactly here and have
these titles. That holds whatever a later transcription or segmenter makes of the recording.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import inf

from transcription.words import Seconds

# A machine's boundary that is this near to an edit's edge is taken for the same one.
SAME_PLACE: Seconds = 3


@dataclass(frozen=True)
class Boundary:
    """Where a story starts."""

    start: Seconds
    # None where a person put it.
    confidence: float | None = None
    # Blank where the headline is drawn from the words.
    title: str = ""
    # Blank unless a person has said it.
    kind: str = ""


def edited(
    boundaries: Iterable[Boundary], edits: Iterable[tuple[list[Boundary], Seconds | None]]
) -> list[Boundary]:
    """Each edit is the boundaries of a stretch, and the start of the story after it, if any."""
    current = list(boundaries)
    for own, end in edits:
        first, last = own[0].start, inf if end is None else end

        def is_outside(boundary: Boundary, first: Seconds = first, last: Seconds = last) -> bool:
            margin = 0 if boundary.confidence is None else SAME_PLACE
            return not first - margin <= boundary.start < last + margin

        current = [*filter(is_outside, current), *own]
        if end is not None and all(boundary.start != end for boundary in current):
            current.append(Boundary(end))
        current.sort(key=lambda boundary: boundary.start)
    return current
