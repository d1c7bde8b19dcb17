"""Estimate a transcript's word error rate with no reference, from its confidences and gaps.

A word's doubt is one less its confidence. Among other doubtful words it counts for more, since a
recogniser that has lost the thread also drops words, and is surer than it should be of the rest.
In fast speech it also misses short words, and shows no doubt.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from transcription.words import MACHINE_MADE, SHORTEST_WORD, Hypothesis, Seconds, Stretch, within

# How many words on each side make a word's neighbourhood.
NEIGHBOURS = 10
# The usual pace. Every word of a gap is an error.
WORDS_A_SECOND = 2.5
# A pause does not make the speech around it slow, so no word takes longer than this.
LONGEST_WORD: Seconds = 1


class ErrorWeights(NamedTuple):
    """A word's errors are `floor + doubt * (alone + nearby * doubt nearby) + fast * haste`."""

    floor: float
    alone: float
    nearby: float
    fast: float


# benchmarks/error_estimate.py fits these, on English. Any other model is given Whisper's.
WEIGHTS = {
    "whisper": ErrorWeights(0.0, 0.515, 2.019, 0.067),
    "whisper with text": ErrorWeights(0.0, 0.384, 1.953, 0.066),
    "wav2vec2": ErrorWeights(0.088, 0.973, 2.411, 0.06),
    "wav2vec2 with text": ErrorWeights(0.004, 0.845, 2.376, 0.089),
}
# Those for which it came within 3 points on four files in five. For wav2vec2 it did not.
CALIBRATED_MODELS = {"openai/whisper-base.en"}
# The others were not measured, or put the share of a vote in the place of a confidence.
CALIBRATED_SYSTEMS = {"greedy", "trigram-oov"}
# With more than this share of its recognised words from any other, an estimate is rough.
MOST_UNCALIBRATED = 0.1


@dataclass(frozen=True)
class ErrorEstimate:
    rate: float
    # It is not known to hold for its language, model or system, so it is good only to rank.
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
        is_calibrated = np.full(len(words), self._is_calibrated(self.model, self.system))
        for other in self.others:
            own = within(words, other["start"], other["end"])
            weights[own] = WEIGHTS[family_of(other["model"], other["system"])]
            is_calibrated[own] = self._is_calibrated(other["model"], other["system"])
        is_calibrated &= np.array([not word.language for word in words], bool)
        is_recognised = _recognised(words)
        is_rough = (is_recognised & ~is_calibrated).sum() > MOST_UNCALIBRATED * is_recognised.sum()
        return ErrorEstimate(round(error_rate(words, missing, weights), 4), bool(is_rough))

    def _is_calibrated(self, model: str, system: str) -> bool:
        return self.language == "en" and model in CALIBRATED_MODELS and system in CALIBRATED_SYSTEMS


def family_of(model: str, system: str) -> str:
    """Return the key of the weights for a model's words."""
    family = "wav2vec2" if "wav2vec2" in model.lower() else "whisper"
    # A language model mends many doubtful words, which stay doubtful.
    return family if system == "greedy" else f"{family} with text"


def error_rate(words: Hypothesis, missing: Seconds, weights: NDArray[np.float64]) -> float:
    """`missing` is the speech that has no words. `weights` has one row, or one for each word."""
    is_recognised = _recognised(words)
    doubts = is_recognised * (1 - np.array([word.confidence for word in words]))
    floor, alone, nearby, fast = weights.T
    # People's words neither add to the doubt around them nor thin it out.
    around = _sums_around(doubts) / np.maximum(_sums_around(is_recognised), 1)
    errors = floor + doubts * (alone + nearby * around) + fast * _haste(words)
    errors = is_recognised * np.minimum(errors, 1)
    lost = WORDS_A_SECOND * missing
    return float((errors.sum() + lost) / (len(words) + lost))


def _haste(words: Hypothesis) -> NDArray[np.float64]:
    """Return by how many words a second the speech around each word is faster than usual."""
    times = [word.start for word in words] + [word.end for word in words[-1:]]
    taken = np.clip(np.diff(times), SHORTEST_WORD, LONGEST_WORD)
    pace = _sums_around(np.ones(len(words))) / _sums_around(taken)
    return np.maximum(pace - WORDS_A_SECOND, 0)


def _recognised(words: Hypothesis) -> NDArray[np.bool_]:
    return np.array([word.origin in MACHINE_MADE for word in words], bool)


def _sums_around(values: NDArray[Any]) -> NDArray[np.float64]:
    totals = np.cumsum(np.pad(values, (NEIGHBOURS + 1, NEIGHBOURS)), dtype=np.float64)
    return totals[2 * NEIGHBOURS + 1 :] - totals[: len(values)]
