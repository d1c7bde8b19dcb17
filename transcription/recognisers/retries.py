"""Recognise a chunk again in parts, where the recogniser skipped speech, guessed or looped."""

from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean

from transcription.audio.chunks import Chunk, best_pause
from transcription.audio.gaps import is_stretched, uncovered
from transcription.recognisers.acoustic_model import AcousticModel, ChunkOutput, mean_confidence
from transcription.recognisers.output import AcousticOutput, FixedOutput, words_of
from transcription.words import Hypothesis, Word

TRIES = 2
# In frames: how far from the skipped speech a pause is looked for, and the shortest part.
NEAR, SHORTEST_PART = 20, 24
# Alone, a laugh or a crowd can be given words. They are far less sure than the recording's others.
LEAST_CONFIDENCE = 0.6
# So many words in a row, with less than this share of the usual confidence, are guesses.
GUESSES, GUESS = 5, 0.3


def with_retries(recognised: Sequence[ChunkOutput], model: AcousticModel) -> list[AcousticOutput]:
    """Recognise the poor chunks again in parts. Return all the outputs in order.

    A chunk's parts take its place only if they did better.
    """
    usual = mean_confidence(output for _, output in recognised)
    return [part for parts in _with_retries(recognised, model, usual, TRIES) for part in parts]


def _with_retries(
    recognised: Sequence[ChunkOutput], model: AcousticModel, usual: float, tries: int
) -> list[list[AcousticOutput]]:
    pieces = [_pieces(*one, usual) if tries else [] for one in recognised]
    if not any(pieces):
        return [[output] for _, output in recognised]
    again = model([piece for own in pieces for piece in own])
    found = iter(_with_retries(again, model, usual, tries - 1))
    results = []
    for (_, first), own in zip(recognised, pieces, strict=True):
        parts = [_if_credible(part, usual) for some in islice(found, len(own)) for part in some]
        results.append(parts if parts and _are_better(parts, first, usual) else [first])
    return results


def _pieces(chunk: Chunk, output: AcousticOutput, usual: float) -> list[Chunk]:
    """Cut so that the skipped speech stands alone. Empty if there is nothing to try."""
    speech, size = chunk.timeline.speech, len(chunk)
    words = words_of(output.greedy)
    doubted = _guessed(words, usual) | set(filter(is_stretched, words))
    skipped = uncovered([word for word in words if word not in doubted], chunk.timeline)
    if not (skipped or output.is_looping) or size < 2 * SHORTEST_PART:
        return []
    cuts = [0]
    for edge in (frame for span in skipped for frame in span):
        cut = best_pause(speech, max(edge - NEAR, 0), min(edge + NEAR, size))
        if cuts[-1] + SHORTEST_PART <= cut <= size - SHORTEST_PART:
            cuts.append(cut)
    if len(cuts) == 1:
        cuts.append(best_pause(speech, size // 4, size * 3 // 4))
    return [chunk[first:last] for first, last in pairwise([*cuts, size])]


def _guessed(words: Hypothesis, usual: float) -> set[Word]:
    runs = (words[first : first + GUESSES] for first in range(len(words) - GUESSES + 1))
    unsure = (run for run in runs if fmean(word.confidence for word in run) < GUESS * usual)
    return {word for run in unsure for word in run}


def _are_better(parts: Sequence[AcousticOutput], whole: AcousticOutput, usual: float) -> bool:
    if whole.is_looping:
        return True
    before = _score([whole], usual)
    # A cut costs context, so it must gain about a word. To be rid of guesses, it may lose a little.
    margin = -abs(before) / 10 if _guessed(words_of(whole.greedy), usual) else usual / 2
    return _score(parts, usual) > before + margin


def _if_credible(output: AcousticOutput, usual: float) -> AcousticOutput:
    is_credible = mean_confidence([output]) >= LEAST_CONFIDENCE * usual
    return output if is_credible else FixedOutput(output.timeline)


def _score(outputs: Sequence[AcousticOutput], usual: float) -> float:
    """Add up the words' confidences, so that sure words count for and guesses against."""
    words = (word for output in outputs for word in words_of(output.greedy))
    return sum(word.confidence - GUESS * usual for word in words)
