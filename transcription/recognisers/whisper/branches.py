"""Alternatives to the words that Whisper is unsure of.

A branch takes an alternative token and decodes on until it meets the best path again. A chunk's
branches advance in one decoder call and share its cache, so they cost far less than a beam.
"""

from bisect import bisect_right
from dataclasses import dataclass, field

import numpy as np

from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.recognisers.whisper.decoding import HIDDEN, Decoded, all_audio, text_scores
from transcription.runtime.network import Network, State

MOST_BRANCHES = 24
MOST_STEPS = 8
LONGEST_DETOUR = 4


@dataclass(frozen=True)
class Branch:
    """`texts` in place of the best words first..last, at this loss of log-probability."""

    first: int
    last: int
    texts: tuple[str, ...]
    acoustic: float


@dataclass
class _OpenBranch:
    position: int
    word: int
    tokens: list[int]
    score: float
    # Where its own tokens lie in the decoder's past.
    columns: list[int] = field(default_factory=list)


def find_branches(
    decoder: Network,
    state: list[State],
    decoded: Decoded,
    spans: list[tuple[int, int]],
    prompt_length: int,
    checkpoint: Checkpoint,
) -> list[Branch]:
    """Decode on from each likely alternative token, and return the branches that rejoin."""
    memory, past = state[: len(state) // 2], state[len(state) // 2 :]
    open_branches = _open_branches(decoded, spans, checkpoint)
    branches = []
    for _ in range(MOST_STEPS):
        if not open_branches:
            break
        seen = past[0].shape[2]
        mask = np.full((len(open_branches), seen + len(open_branches)), HIDDEN, np.float32)
        for lane, growing in enumerate(open_branches):
            growing.columns.append(seen + lane)
            mask[lane, 1 : 1 + prompt_length + growing.position] = mask[lane, growing.columns] = 0
        tokens = np.array([[growing.tokens[-1] for growing in open_branches]])
        positions = np.array(
            [prompt_length + b.position + len(b.tokens) - 1 for b in open_branches]
        )
        (logits, _), past = decoder([tokens, positions, mask, all_audio(memory)], [*memory, *past])
        going_on = []
        for growing, scores in zip(open_branches, text_scores(logits[0], checkpoint), strict=True):
            growing.tokens.append(int(scores.argmax()))
            growing.score += float(scores.max())
            if branch := _rejoined(growing, decoded, spans, checkpoint):
                branches.append(branch)
            elif growing.tokens[-1] != checkpoint.end:
                going_on.append(growing)
        open_branches = going_on
    return branches


def _open_branches(
    decoded: Decoded, spans: list[tuple[int, int]], checkpoint: Checkpoint
) -> list[_OpenBranch]:
    """Return the likeliest alternatives that differ in more than capitals or punctuation."""

    def letters(token: int) -> str:
        return "".join(filter(str.isalnum, checkpoint.text([token]).casefold()))

    starts = [first for first, _ in spans]
    open_branches = [
        _OpenBranch(position, bisect_right(starts, position) - 1, [token], score)
        for position, alternatives in decoded.alternatives.items()
        for token, score in alternatives
        if position < spans[-1][1] and letters(token) not in ("", letters(decoded.tokens[position]))
    ]
    for growing in open_branches:
        # An alternative that continues the previous word changes that word too.
        if growing.position in starts[1:] and not checkpoint.starts_word(growing.tokens[0]):
            growing.word -= 1
    open_branches.sort(key=lambda growing: decoded.scores[growing.position] - growing.score)
    return open_branches[:MOST_BRANCHES]


def _rejoined(
    growing: _OpenBranch, decoded: Decoded, spans: list[tuple[int, int]], checkpoint: Checkpoint
) -> Branch | None:
    """Return the finished branch, if its newest token is the one that begins a later word."""
    starts = [*(first for first, _ in spans), spans[-1][1]]
    for last in range(growing.word + 1, min(growing.word + LONGEST_DETOUR, len(spans)) + 1):
        if decoded.tokens[starts[last] : starts[last] + 1] == growing.tokens[-1:]:
            tokens = decoded.tokens[starts[growing.word] : growing.position] + growing.tokens[:-1]
            loss = growing.score - sum(decoded.scores[growing.position : starts[last] + 1])
            return Branch(growing.word, last, tuple(checkpoint.text(tokens).split()), loss)
    return None
