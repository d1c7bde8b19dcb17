"""When a reference's words were said, by their alignment to words that the sound has timed."""

from collections.abc import Sequence

import numpy as np

from transcription.formats.scripts import Script
from transcription.languages import Language
from transcription.scoring.pairing import Pair
from transcription.transcripts.script_alignment import align_script
from transcription.words import Hypothesis, Word

# With less than this share of the shorter text paired, the pairs are chance.
LEAST_PAIRED = 0.2


def word_times(texts: Sequence[str], heard: Hypothesis, language: Language) -> np.ndarray | None:
    """Return when each word starts, or None if what was heard does not tell."""
    if not (texts and heard):
        return None
    found = align_script([Word(text, 0, 0, 1) for text in texts], heard, language)
    paired = [(n, word.start) for n, word in enumerate(found.words) if word.end > word.start]
    if len(paired) < LEAST_PAIRED * min(len(texts), len(heard)):
        return None
    return np.interp(np.arange(len(texts)), *np.array(paired).T)


def reference_times(reference: Script, heard: Hypothesis, language: Language) -> np.ndarray | None:
    """Return when each word of a reference starts. A caption's own time is the last resort."""
    words = reference.words()
    if not reference.is_word_timed:
        times = word_times([word.text for word in words], heard, language)
        if times is not None or not any(word.end for word in words):
            return times
    return np.array([word.start for word in words])


def with_times(
    alignments: list[list[Pair]], heard: Hypothesis, language: Language
) -> list[list[Pair]]:
    """Give each pair that has no time the time at which its place in the reference was said."""
    if all(pair.time is not None for own in alignments for pair in own):
        return alignments
    said = [pair for pair in alignments[0] if pair.reference]
    times = word_times([pair.written or pair.reference for pair in said], heard, language)
    if times is not None:
        known = [(pair.place, time) for pair, time in zip(said, times, strict=True)]
    else:
        known = max((_timed_places(own) for own in alignments), key=len)
    if not known:
        return alignments
    places, starts = np.array(known).T
    results = []
    for own in alignments:
        guesses = np.interp([pair.place for pair in own], places, starts).round(2).tolist()
        results.append(
            [p._replace(time=t) if p.time is None else p for p, t in zip(own, guesses, strict=True)]
        )
    return results


def _timed_places(pairs: list[Pair]) -> list[tuple[int, float]]:
    return [(pair.place, pair.time) for pair in pairs if pair.time is not None]
