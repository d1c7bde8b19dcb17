"""A token-and-duration transducer (Xu and others 2023), and its greedy decoding."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from transcription.audio import Samples
from transcription.recognisers.ctc.vocabulary import Vocabulary
from transcription.runtime.network import Network, check_finite
from transcription.words import Seconds

SETTINGS = "transducer.json"
# NeMo's limit on the tokens of one frame. A model that reaches it is in a loop.
MOST_TOKENS_IN_FRAME = 10


class Prediction(NamedTuple):
    """The prediction network after some tokens."""

    output: Samples
    state: Samples


class Step(NamedTuple):
    """A token or a blank that is emitted at a frame, and how many frames it moves on."""

    frame: int
    token: int
    duration: int
    # Log-probabilities: of the token, and of the token with its duration.
    token_score: float
    score: float


class Scores(NamedTuple):
    """Log-probabilities, a row for each pair of a frame and a prediction."""

    # The blank is last.
    tokens: Samples
    durations: Samples


class Transducer:
    def __init__(
        self, folder: Path, vocabulary: Vocabulary, prediction: Network, joint: Network
    ) -> None:
        settings = json.loads((folder / SETTINGS).read_text())
        self.durations: list[int] = settings["durations"]
        self.frame: Seconds = settings["frame"]
        self.vocabulary = vocabulary
        self.blank = vocabulary.blank
        self._prediction, self._joint = prediction, joint
        nothing = np.zeros(settings["state"], np.float32)
        (self.start,) = self.predict([Prediction(nothing, nothing)], [self.blank])

    def predict(self, before: Sequence[Prediction], tokens: Sequence[int]) -> list[Prediction]:
        """Advance each prediction by its token."""
        if not tokens:
            return []
        inputs = [np.array(tokens, np.int64), np.array([one.state for one in before])]
        (outputs, states), _ = self._prediction(inputs)
        return list(map(Prediction, outputs.copy(), states.copy(), strict=True))

    def follow(self, first: Prediction, tokens: Iterable[int]) -> list[Prediction]:
        """Return the prediction before the tokens, and after each."""
        predictions = [first]
        for token in tokens:
            predictions += self.predict(predictions[-1:], [token])
        return predictions

    def logits(self, frames: Samples, predictions: Samples) -> Samples:
        """Run the joint network. The result is valid only until the next call."""
        (logits,), _ = self._joint([frames, predictions])
        return logits

    def scores(self, frames: Samples, predictions: Samples) -> Scores:
        parts = torch.from_numpy(self.logits(frames, predictions)).tensor_split([self.blank + 1], 1)
        return Scores(*(part.log_softmax(1).numpy() for part in parts))

    def moves(self, token: int) -> list[int]:
        """Return the frames that each duration moves on. A blank cannot stay where it is."""
        return [max(d, 1) for d in self.durations] if token == self.blank else self.durations

    def step(self, scores: Scores, row: int, frame: int, token: int, duration: int) -> Step:
        """Score a step by one row of scores."""
        timings = zip(self.moves(token), scores.durations[row].tolist(), strict=True)
        token_score = float(scores.tokens[row, token])
        timing = max(score for move, score in timings if move == duration)
        return Step(frame, token, duration, token_score, token_score + timing)

    def greedy(self, chunks: Sequence[Samples]) -> list[list[Step]]:
        """Decode the frames of several chunks side by side, as NeMo's greedy search does."""
        paths: list[list[Step]] = [[] for _ in chunks]
        predictions, at = [self.start] * len(chunks), [0] * len(chunks)
        while active := [n for n, frames in enumerate(chunks) if at[n] < len(frames)]:
            scores = self.scores(
                np.array([chunks[n][at[n]] for n in active]),
                np.array([predictions[n].output for n in active]),
            )
            tokens, durations = (part.argmax(1).tolist() for part in scores)
            for row, (n, token) in enumerate(zip(active, tokens, strict=True)):
                step = self.step(scores, row, at[n], token, self.moves(token)[durations[row]])
                check_finite(np.float32(step.score))
                paths[n].append(step)
                at[n] += step.duration or int(is_stuck(paths[n], len(paths[n])))
            spoke = [n for n in active if paths[n][-1].token != self.blank]
            after = self.predict(
                [predictions[n] for n in spoke], [paths[n][-1].token for n in spoke]
            )
            for n, prediction in zip(spoke, after, strict=True):
                predictions[n] = prediction
        return paths


def is_stuck(steps: Sequence[Step], count: int) -> bool:
    """Tell whether the first `count` steps end with as many in one frame as are allowed."""
    first = count - MOST_TOKENS_IN_FRAME
    return first >= 0 and steps[first].frame == steps[count - 1].frame
