"""Greedy decoding of a batch of chunks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from transcription.audio import Samples
from transcription.recognisers.whisper.checkpoint import Checkpoint
from transcription.runtime.network import Network, State, check_finite

HIDDEN = -1e4
NEGLIGIBLE = -14
# The decoder has 448 positions; the prompt and the branches need a few.
MOST_TOKENS = 420
DOUBTFUL = np.log(0.95)
MOST_ALTERNATIVES = 3


@dataclass
class Decoded:
    """One chunk's tokens, with the end token last unless decoding looped."""

    tokens: list[int] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    cross_attention: list[Samples] = field(default_factory=list)
    # For each doubtful position, the next best tokens and their scores.
    alternatives: dict[int, list[tuple[int, float]]] = field(default_factory=dict)
    no_speech: float = 0
    is_looping: bool = False


def decode(
    decoder: Network, memory: Sequence[State], prompt: list[int], checkpoint: Checkpoint
) -> Iterator[tuple[int, Decoded, list[State]]]:
    """Yield (row, result, decoder state) as each row ends. The state lasts until the next yield."""
    rows = list(range(len(memory[0])))
    results = [Decoded() for _ in rows]
    logits, cross_attention, past = begin(decoder, memory, prompt)
    for result, scores in zip(results, log_softmax(logits[:, 0]), strict=True):
        result.no_speech = float(np.exp(scores[checkpoint.no_speech]))
    logits[:, -1, checkpoint.end] = HIDDEN
    while True:
        for row, scores, attention in zip(
            rows, text_scores(logits[:, -1], checkpoint), cross_attention[:, -1], strict=True
        ):
            _extend(results[row], scores, attention)
        ended = [
            slot
            for slot, row in enumerate(rows)
            if results[row].is_looping or results[row].tokens[-1] == checkpoint.end
        ]
        if ended:
            # A copy, because whoever takes the result may call the decoder.
            past = [part[list(range(len(rows)))] for part in past]
        for slot in reversed(ended):
            state = [*memory, *past]
            yield rows[slot], results[rows[slot]], [part[slot : slot + 1] for part in state]
            # The last row takes the free slot, so that the batch stays one block of memory.
            last_row = rows.pop()
            if slot < len(rows):
                rows[slot] = last_row
                for part in state:
                    part[slot] = part[len(rows)]
        if not rows:
            return
        seen = past[0].shape[2]
        tokens = np.array([results[row].tokens[-1:] for row in rows])
        inputs = [tokens, np.array([seen - 1]), visible(seen, 1), all_audio(memory)]
        (logits, cross_attention), past = decoder(
            inputs, [part[: len(rows)] for part in (*memory, *past)]
        )


def begin(
    decoder: Network, memory: Sequence[State], prompt: list[int]
) -> tuple[Samples, Samples, list[State]]:
    """Run the decoder over the prompt. Return its logits, cross-attention and cache."""
    # A past cannot be empty, so it starts with one filler of the right shape, which stays hidden.
    filler = [memory[0][:, :, :1]] * len(memory)
    tokens = np.tile(prompt, (len(memory[0]), 1))
    inputs = [tokens, np.arange(len(prompt)), visible(1, len(prompt)), all_audio(memory)]
    (logits, cross_attention), past = decoder(inputs, [*memory, *filler])
    return logits, cross_attention, past


def visible(seen: int, new: int) -> Samples:
    """Return the causal mask for `new` tokens that follow `seen` ones."""
    mask = np.triu(np.full((new, seen + new), HIDDEN, np.float32), seen + 1)
    mask[:, 0] = HIDDEN
    return mask


def all_audio(memory: Sequence[State]) -> Samples:
    """Return a cross-attention mask that hides nothing."""
    return np.zeros((1, 1, memory[0].shape[2]), np.float32)


def text_scores(logits: Samples, checkpoint: Checkpoint) -> Samples:
    """Return the log-probabilities of the tokens that may be written. Changes `logits`."""
    logits[:, checkpoint.never] = HIDDEN
    return log_softmax(logits[:, : checkpoint.end + 1])


def log_softmax(logits: Samples) -> Samples:
    """Turn logits into log-probabilities in place. Only those near the best are summed."""
    for row in logits:
        check_finite(best := row.max())
        row -= best
        row -= np.log(np.exp(row[row > NEGLIGIBLE]).sum())
    return logits


def _extend(result: Decoded, scores: Samples, attention: Samples) -> None:
    best = int(scores.argmax())
    if scores[best] < DOUBTFUL:
        near = np.flatnonzero(scores > scores[best] - 5)
        alternatives = near[np.argsort(-scores[near], kind="stable")][1 : MOST_ALTERNATIVES + 1]
        result.alternatives[len(result.tokens)] = [(int(n), float(scores[n])) for n in alternatives]
    result.tokens.append(best)
    result.scores.append(float(scores[best]))
    result.cross_attention.append(attention.copy())
    if repeats := _repeated_tail(result.tokens):
        del result.tokens[-repeats:], result.scores[-repeats:], result.cross_attention[-repeats:]
    result.is_looping = bool(repeats) or len(result.tokens) >= MOST_TOKENS


def _repeated_tail(tokens: list[int]) -> int:
    """Count the tokens at the end that only repeat a loop, which Whisper would never leave."""
    for period in range(1, len(tokens) // 3 + 1):
        length = max(2 * period, 16)
        if tokens[-1] == tokens[-1 - period] and (
            tokens[-length:] == tokens[-length - period : -period]
        ):
            return length
    return 0
