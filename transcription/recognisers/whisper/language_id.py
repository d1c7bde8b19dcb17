"""Which language each phrase is in, from the encoder pass that the words come from.

Whisper names a language after its start token. One such token for each phrase, which attends
to that phrase's audio, costs no more than a longer prompt.
"""

from collections.abc import Sequence

import numpy as np

from transcription.audio import Samples
from transcription.audio.levels import FRAME_SECONDS
from transcription.languages.names import CODES
from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.recognisers.whisper.decoding import HIDDEN
from transcription.recognisers.whisper.timing import ENCODER_FRAME_SECONDS
from transcription.runtime.network import Network, State, check_finite

# Added to the attention that a token pays to the other phrases.
ELSEWHERE = -8
# Whisper was trained on far more Finnish, and takes a short stretch of Estonian for it.
ESTONIAN_PRIOR = 6
Spans = Sequence[tuple[int, int]]


def language_probabilities(
    decoder: Network, memory: Sequence[State], spans: Sequence[Spans], checkpoint: Checkpoint
) -> list[Samples]:
    """Return an array for each chunk: a row for each span, and a column for each of CODES."""
    count = max(map(len, spans))
    focus = np.full((len(spans), count, memory[0].shape[2]), ELSEWHERE, np.float32)
    for rows, own in zip(focus, spans, strict=True):
        edges = np.round(np.multiply(own, FRAME_SECONDS / ENCODER_FRAME_SECONDS)).astype(int)
        # The padding stays in view: attention rests there, and is erratic without it.
        rows[:, edges.max() :] = 0
        for row, (first, last) in zip(rows, edges, strict=False):
            row[first:last] = 0
    # Each token sees itself alone, and not the filler that stands for the past.
    mask = np.where(np.eye(count, count + 1, 1), 0, HIDDEN).astype(np.float32)
    inputs = [
        np.full((len(spans), count), checkpoint.start),
        np.zeros(count, np.int64),
        mask,
        focus,
    ]
    (logits, _), _ = decoder(inputs, [*memory, *[memory[0][:, :, :1]] * len(memory)])
    known = [code in checkpoint.languages for code in CODES]
    scores = np.where(known, logits[..., [checkpoint.languages.get(c, 0) for c in CODES]], HIDDEN)
    check_finite(scores)
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    odds[..., CODES.index("et")] *= ESTONIAN_PRIOR
    odds /= odds.sum(-1, keepdims=True)
    return [rows[: len(own)] for rows, own in zip(odds, spans, strict=True)]
