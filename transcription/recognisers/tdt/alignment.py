"""Forced alignment of tokens to a transducer's frames."""

from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.recognisers.tdt.transducer import Prediction, Step, Transducer


def align(
    model: Transducer,
    frames: Samples,
    before: Prediction,
    tokens: Sequence[int],
    first: int,
    last: int,
) -> list[Step] | None:
    """Find the best steps that spell `tokens` from frame `first` to `last`, if there are any.

    They arrive exactly at `last`, where the next word starts, unless that is the chunk's end.
    """
    # A token that takes no time can share the next word's frame.
    own = frames[first : last + 1]
    if not len(own):
        return None
    predictions = np.array([one.output for one in model.follow(before, tokens)])
    width = len(predictions)
    scores = model.scores(own.repeat(width, 0), np.tile(predictions, (len(own), 1)))
    grid = scores.tokens.reshape(len(own), width, -1)
    moves = best_moves(
        grid[:, np.arange(len(tokens)), tokens],
        grid[:, :, model.blank],
        scores.durations.reshape(len(own), width, -1),
        np.array(model.durations),
        min(last, len(frames)) - first,
    )
    steps = []
    for frame, done, is_token, duration in moves.tolist():
        token = tokens[done] if is_token else model.blank
        steps.append(model.step(scores, frame * width + done, first + frame, token, duration))
    return steps or None


@njit(cache=True)
def best_moves(
    tokens: NDArray[np.float32],
    blanks: NDArray[np.float32],
    timings: NDArray[np.float32],
    durations: NDArray[np.int64],
    end: int,
) -> NDArray[np.int64]:
    """Return the Viterbi path as rows of (frame, tokens done, whether it emits one, duration).

    Scores are by frame and tokens done. A move may pass `end` only if that frame has no scores.
    """
    frames, count = tokens.shape
    best = np.full((end + 1, count + 1), -np.inf)
    best[0, 0] = 0
    came_by = np.zeros((end + 1, count + 1, 4), np.int64)
    for frame in range(frames):
        for done in range(count + 1):
            for emits in range(2 if done < count else 1):
                own = tokens[frame, done] if emits else blanks[frame, done]
                for index in range(len(durations)):
                    duration = max(durations[index], 1 - emits)
                    if frame + duration > end and frames > end:
                        continue
                    to = min(frame + duration, end), done + emits
                    score = best[frame, done] + own + timings[frame, done, index]
                    if score > best[to]:
                        best[to] = score
                        came_by[to] = frame, done, emits, duration
    path = np.zeros((end + count, 4), np.int64)
    at, frame, done = len(path), end, count
    while best[end, count] > -np.inf and frame + done:
        at -= 1
        path[at] = came_by[frame, done]
        frame, done = path[at, 0], path[at, 1]
    return path[at:]
