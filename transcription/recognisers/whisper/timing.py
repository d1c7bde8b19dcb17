"""Word times from the decoder's cross-attention at each token."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.audio.chunks import Timeline
from transcription.audio.levels import FRAME_SECONDS
from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.recognisers.whisper.decoding import Decoded
from transcription.words import Hypothesis, Seconds, Word

ENCODER_FRAME_SECONDS = 0.02
QUIET = 0.3
# The decoder attends to a word this long before it starts.
LEAD: Seconds = 0.08
# Up to this much of the speech that a word's stretch opens in may be the word before it.
TAIL: Seconds = 0.3
# Written without spaces, so each whole character or token counts as a word.
UNSPACED = {"zh", "ja", "th", "lo", "my", "yue", "km", "bo"}


def word_spans(tokens: list[int], checkpoint: Checkpoint, language: str) -> list[tuple[int, int]]:
    """Group tokens into words, and return each word's range of tokens."""
    count = len(tokens) - (tokens[-1:] == [checkpoint.end])
    starts = [0]
    for index in range(1, count):
        if checkpoint.starts_word(tokens[index]) or (
            language in UNSPACED and "\ufffd" not in checkpoint.text(tokens[starts[-1] : index])
        ):
            # Punctuation that stands alone belongs to a neighbouring word.
            if _is_spoken(text := checkpoint.text(tokens[starts[-1] : index])):
                starts.append(index)
            elif len(starts) > 1 and not text.endswith(("¿", "¡")):
                starts[-1] = index
    if not _is_spoken(checkpoint.text(tokens[starts[-1] : count])):
        starts.pop()
    return list(pairwise([*starts, count]))


def timed_words(
    decoded: Decoded, spans: list[tuple[int, int]], timeline: Timeline, checkpoint: Checkpoint
) -> Hypothesis:
    """Return the words, with times from the cross-attention and confidences from the scores."""
    attention = np.array(decoded.cross_attention)[
        :, : max(1, int(timeline.seconds / ENCODER_FRAME_SECONDS))
    ]
    edges = np.append(_token_starts(attention), attention.shape[1]) * ENCODER_FRAME_SECONDS
    edges = np.minimum(edges + LEAD, edges[-1])
    return [
        Word(
            "".join(checkpoint.text(decoded.tokens[first:last]).split()),
            *_spoken_part(edges[first], edges[last], timeline),
            confidence=float(np.exp(_confidence(decoded, first, last, checkpoint))),
        )
        for first, last in spans
    ]


def _is_spoken(text: str) -> bool:
    return any(character.isalnum() or character in "%&+=\ufffd" for character in text)


def _confidence(decoded: Decoded, first: int, last: int, checkpoint: Checkpoint) -> float:
    """Return a word's log-probability, without that of the punctuation after it."""
    while last > first + 1 and not _is_spoken(checkpoint.text([decoded.tokens[last - 1]])):
        last -= 1
    return sum(decoded.scores[first:last])


def _token_starts(attention: Samples) -> NDArray[np.int64]:
    """Return each token's first frame, by dynamic time warping over the cross-attention."""
    gains = (attention - attention.mean(0)) / (attention.std(0) + 1e-4)
    totals = np.hstack([np.zeros((len(attention), 1)), gains.cumsum(1)])
    entries = np.empty_like(totals)
    best = np.zeros(totals.shape[1])
    for token, total in enumerate(totals):
        entries[token] = best - total
        best = total + np.maximum.accumulate(entries[token])
    starts = np.empty(len(attention), np.int64)
    frame = attention.shape[1]
    for token in reversed(range(len(attention))):
        starts[token] = frame = int(entries[token, : frame + 1].argmax())
    return starts


def _spoken_part(start: Seconds, end: Seconds, timeline: Timeline) -> tuple[Seconds, Seconds]:
    """Trim a word to its longest run of speech, since warping shares out the pauses too."""
    first = int(start / FRAME_SECONDS)
    loud = timeline.speech[first : int(end / FRAME_SECONDS) + 1] > QUIET
    runs = np.flatnonzero(np.diff(loud, prepend=False, append=False)).reshape(-1, 2)
    if len(runs):
        lengths = np.diff(runs).ravel() * FRAME_SECONDS
        lengths[0] -= TAIL * (first > 0 and loud[0] and timeline.speech[first - 1] > QUIET)
        opening, closing = (first + runs[lengths.argmax()]) * FRAME_SECONDS
        start, end = max(start, opening), min(end, closing)
    return round(float(start), 3), round(float(max(start, end)), 3)
