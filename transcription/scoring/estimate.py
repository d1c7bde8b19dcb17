"""Estimate a transcript's word error rate with no reference, from its confidences and gaps.

A word's doubt is one less its confidence. Among other doubtful words it counts for more, since a
recogniser that has lost the thread also drops words, and is surer than it should be of the rest.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transcription.words import MACHINE_MADE, Hypothesis, Seconds, Stretch, within

# How many words on each side make a word's neighbourhood.
NEIGHBOURS = 10
# Every word of a gap is an error.
WORDS_A_SECOND = 2.5


class ErrorWeights(NamedTuple):
    """The errors that a word stands for are `floor + doubt * (alone + nearby * doubt nearby)`."""

    floor: float
    alone: float
    nearby: float


# benchmarks/error_estimate.py fits these, on English. Any other model is given Whisper's.
WEIGHTS = {
    "whisper": ErrorWeights(0.0, 0.687, 2.035),
    "whisper with text": ErrorWeights(0.0, 0.446, 2.36),
    "wav2vec2": ErrorWeights(0.0, 1.0, 1.0),
    "wav2vec2 with text": ErrorWeights(0.0, 1.0, 1.0),
}
MEASURED_MODELS = {
    "openai/whisper-base.en",
}
# The others were not measured, or put the share of a vote in the place of a confidence.
MEASURED_SYSTEMS = {"greedy", "trigram-oov"}
# With more than this share of its recognised words unmeasured, an estimate is rough.
MOST_UNMEASURED = 0.1


@dataclass(frozen=True)
class ErrorEstimate:
    rate: float
    # The weights were not measured for its language, model or system, so it is good only to rank.
    is_rough: bool


@dataclass(frozen=True)
class Estimator:
    """Estimates the errors of one transcript, or of any part of it."""

    language: str
    model: str
    system: str
    # The "start", "end", "model" and "system" of each stretch that was made otherwise.
    others: Sequence[Mapping[str, Any]] = ()

    def __call__(self, words: Hypothesis, gaps: Iterable[Stretch] = ()) -> ErrorEstimate | None:
        """Return None if no model made the words, or there is no speech."""
        missing: Seconds = sum(gap.end - gap.start for gap in gaps)
        if not self.model or not (words or missing):
            return None
        weights = np.tile(WEIGHTS[family_of(self.model, self.system)], (len(words), 1))
        is_measured = np.full(len(words), self._is_measured(self.model, self.system))
        for other in self.others:
            own = within(words, other["start"], other["end"])
            weights[own] = WEIGHTS[family_of(other["model"], other["system"])]
            is_measured[own] = self._is_measured(other["model"], other["system"])
        is_measured &= np.array([not word.language for word in words], bool)
        is_recognised = _recognised(words)
        is_rough = (is_recognised & ~is_measured).sum() > MOST_UNMEASURED * is_recognised.sum()
        return ErrorEstimate(round(error_rate(words, missing, weights), 4), bool(is_rough))

    def _is_measured(self, model: str, system: str) -> bool:
        return self.language == "en" and model in MEASURED_MODELS and system in MEASURED_SYSTEMS


def family_of(model: str, system: str) -> str:
    """Return the key of the weights for a model's words."""
    family = "wav2vec2" if "wav2vec2" in model.lower() else "whisper"
    # A language model mends many doubtful words, which stay doubtful.
    return family if system == "greedy" else f"{family} with text"


def error_rate(words: Hypothesis, missing: Seconds, weights: NDArray[np.float64]) -> float:
    """`missing` is the speech that has no words. `weights` has one row, or one for each word."""
    is_recognised = _recognised(words)
    doubts = is_recognised * (1 - np.array([word.confidence for word in words]))
    floor, alone, nearby = weights.T
    # People's words neither add to the doubt around them nor thin it out.
    around = _sums_around(doubts) / np.maximum(_sums_around(is_recognised), 1)
    errors = is_recognised * np.minimum(floor + doubts * (alone + nearby * around), 1)
    lost = WORDS_A_SECOND * missing
    return float((errors.sum() + lost) / (len(words) + lost))


def _recognised(words: Hypothesis) -> NDArray[np.bool_]:
    return np.array([word.origin in MACHINE_MADE for word in words], bool)


def _sums_around(values: NDArray[Any]) -> NDArray[np.float64]:
    totals = np.cumsum(np.pad(values, (NEIGHBOURS + 1, NEIGHBOURS)), dtype=np.float64)
    return totals[2 * NEIGHBOURS + 1 :] - totals[: len(values)]
