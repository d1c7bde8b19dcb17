"""Where a reference states no conditions, the ones that were estimated from the sound."""

import numpy as np

from bnsite.archive.models import Recording
from transcription.scoring.pairing import Pair


def with_conditions(alignments: list[list[Pair]], recording: Recording) -> list[list[Pair]]:
    """Label each pair with its estimated acoustic condition, unless the reference states any.

    One system's times place the reference's words, so that all systems are grouped alike.
    """
    spoken = [
        (start, f"{condition} (estimated)")
        for start, _, _, condition in recording.stretches
        if condition
    ]
    timed = max(
        ([(p.place, p.time) for p in own if p.time is not None] for own in alignments), key=len
    )
    if not (spoken and timed) or any(pair.condition for pair in alignments[0]):
        return alignments
    starts, names = zip(*spoken, strict=True)
    results = []
    for own in alignments:
        times = np.interp([pair.place for pair in own], *np.array(timed).T)
        numbers = np.searchsorted(starts[1:], times, "right")
        results.append([p._replace(condition=names[n]) for p, n in zip(own, numbers, strict=True)])
    return results
