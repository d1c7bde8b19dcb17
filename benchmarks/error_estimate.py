"""How near the estimated error rate comes to the true one, and the weights that would fit best.

The weights are fitted on the part that is tuned on. The radio's two halves count as two files.
"""

from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from benchmarks.common import WAV2VEC2, options
from benchmarks.natural import FIRST_CLIPS, Speech, errors_in, natural_speech, studio_speech
from benchmarks.noisy import noisy_speech
from benchmarks.speech import kept_pass
from transcription.languages import get_language
from transcription.lm.builtin import builtin_model
from transcription.lm.training import model_from_file
from transcription.recognisers.catalogue import load_recogniser
from transcription.recognition import Recognition
from transcription.scoring.estimate import ErrorWeights, Estimator, error_rate, family_of
from transcription.scoring.wer import WordErrors
from transcription.systems.evidence import Knowledge
from transcription.transcriber import Transcriber
from transcription.words import Hypothesis, Stretch, within

NEAR = 0.03
USUAL, LEEWAY = ErrorWeights(0.01, 0.6, 2, 0.01), ErrorWeights(0.1, 0.5, 1.5, 0.1)
# The model and its speech. The first of each family gives that family's weights.
PARTS = {
    "base.en": ("openai/whisper-base.en", [natural_speech, studio_speech, noisy_speech]),
    "small.en": ("openai/whisper-small.en", [natural_speech]),
    # With one easy file, or the fit would put most errors down to `floor`.
    "wav2vec2": (WAV2VEC2, [natural_speech, lambda data: studio_speech(data)[:1]]),
}
# The system, and whether it has the two texts.
TRIALS = {
    "greedy": ("greedy", False),
    "built-in": ("trigram-oov", False),
    "both texts": ("trigram-oov", True),
}
# Words that a reference has and its sound does not. They count in the score, but not in the fit.
UNSPOKEN = {"call-3": 22}


class File(NamedTuple):
    name: str
    is_held_out: bool
    errors: WordErrors
    words: Hypothesis
    gaps: list[Stretch]

    @property
    def spoken_rate(self) -> float:
        unspoken = UNSPOKEN.get(self.name.split("+")[0], 0)
        return (self.errors.total - unspoken) / (self.errors.reference_words - unspoken)


def files_of(speech: Speech, found: Recognition) -> Iterator[File]:
    blocks = speech.score(found.words)
    spans = {speech.is_held_out: (0.0, inf)}
    if speech.clips:
        split = speech.clips[FIRST_CLIPS]["start"]
        spans = {False: (0, split), True: (split, inf)}
    for is_held_out, (start, end) in spans.items():
        errors = sum(errors_in(blocks, is_held_out), WordErrors())
        gaps = [gap for gap in found.gaps if start <= gap.start < end]
        words = found.words[within(found.words, start, end)]
        yield File(speech.path.stem, is_held_out, errors, words, gaps)


def transcribed(model: str, trial: str, recordings: list[Speech], data: Path) -> list[File]:
    recogniser, english = load_recogniser(model), get_language("en")
    system, has_texts = TRIALS[trial]
    texts = (data / f"text/en-{role}.txt.gz" for role in ("generic", "domain") if has_texts)
    models = [model_from_file(path, english) for path in texts] or [builtin_model(english)]
    own = Transcriber(recogniser, Knowledge(english, recogniser.weights, *models), system)
    return [
        file
        for speech in recordings
        for file in files_of(speech, own.decode(kept_pass(own, model, speech.path, data)))
    ]


def fitted(files: list[File]) -> ErrorWeights:
    """Fit the weights so that an odd file counts for little, and a high rate may be further out.

    So few files cannot tell `alone` from `nearby`, so both are drawn towards the usual.
    """
    true = np.array([file.spoken_rate for file in files])
    missing = [sum(gap.end - gap.start for gap in file.gaps) for file in files]

    def residuals(weights: np.ndarray) -> np.ndarray:
        rates = [error_rate(f.words, own, weights) for f, own in zip(files, missing, strict=True)]
        return np.append((rates - true) / (0.02 + 0.1 * true), (weights - USUAL) / LEEWAY)

    found = least_squares(residuals, USUAL, bounds=(0, inf), loss="soft_l1")
    return ErrorWeights(*found.x.round(3).tolist())


def summary(files: list[File], estimator: Estimator) -> str:
    misses = np.array([estimator(f.words, f.gaps).rate - f.errors.rate for f in files])
    return (
        f"{(abs(misses) <= NEAR).sum()} of {len(files)} within 3 points; "
        f"median miss {100 * np.median(abs(misses)):.1f}, mean bias {100 * misses.mean():+.1f}"
    )


def report(model: str, trial: str, files: list[File]) -> None:
    system, _ = TRIALS[trial]
    tuned_on, held_out = ([f for f in files if f.is_held_out == own] for own in (False, True))
    print(f"{model}, {trial}. For {family_of(model, system)!r}, this gives {fitted(tuned_on)}")
    for name, own in {"tuned on": tuned_on, "held out": held_out}.items():
        for kind, is_noisy in {"clean": False, "noisy": True}.items():
            if some := [file for file in own if ("+" in file.name) == is_noisy]:
                print(f"  {name}, {kind}: {summary(some, Estimator('en', model, system))}")


if __name__ == "__main__":
    given = options(__doc__, PARTS)
    for model, kinds in map(PARTS.get, given.only):
        recordings = [speech for kind in kinds for speech in kind(given.data)]
        for trial in TRIALS:
            report(model, trial, transcribed(model, trial, recordings, given.data))
