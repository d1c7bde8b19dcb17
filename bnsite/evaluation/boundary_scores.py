"""Each segmenter's boundaries against the true ones, on the reference's text and on a system's."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import astuple, dataclass, field
from typing import Any

import numpy as np

from bnsite.evaluation.boundary_places import Places, TimedText, timed_texts
from bnsite.evaluation.computed import computed
from bnsite.evaluation.plan import Plan, Trial
from segmentation.boundary_files import WORDS
from segmentation.methods.fusion.weights import weights_version
from segmentation.metrics import BoundaryCounts, WindowErrors, match_boundaries, window_errors
from segmentation.stories import segment
from segmentation.tolerance import read_tolerance
from transcription.words import Hypothesis, text_of, untimed

EVEN = "evenly spaced"
REFERENCE, RECOGNISED, CAPTION = "reference", "recognised", "caption"
TOLERANCES = {"s": [1, 2, 3, 5, 8, 10, 15, 20, 30], "w": [2, 5, 10, 15, 25, 35, 50, 75, 100]}


@dataclass
class _Row:
    counts: list[BoundaryCounts]
    windows: WindowErrors = field(default_factory=WindowErrors)


class BoundaryScores:
    def __init__(self, plan: Plan, outside: list[str], main_text: str) -> None:
        """`main_text` is what to call the words that are not the reference's."""
        self._plan, self._outside, self._main_text = plan, outside, main_text
        self._tolerance = read_tolerance(plan.tolerance)
        self._sizes = sorted({*TOLERANCES[self._tolerance.unit], self._tolerance.size})
        self._chosen = self._sizes.index(self._tolerance.size)
        self._rows: dict[tuple[str, str], _Row] = defaultdict(
            lambda: _Row([BoundaryCounts()] * len(self._sizes))
        )
        self._recordings: list[dict[str, Any]] = []
        self._untimed = 0

    def add(self, trial: Trial) -> None:
        lists = {own.system: own for own in trial.recording.boundary_lists.all()}
        said = untimed(trial.reference.text) if trial.reference else []
        clock = trial.clock
        if clock is None:
            clock = np.linspace(0, trial.recording.duration or 0, len(said), endpoint=False)
            self._untimed += bool(said)
        main, reference = timed_texts(trial.segmented, said, clock)

        found = {}
        for name, text in ((self._main_text, main), (REFERENCE, reference)):
            if text is None or (text is reference and not self._plan.segmenters):
                continue
            true = text.places_of(lists[""])
            guesses = {m: text.at(_starts(trial, text.words, m)) for m in self._plan.segmenters}
            guesses[EVEN] = text.evenly_spaced(len(true.positions))
            for method, guessed in guesses.items():
                found[f"{method}|{name}"] = self._score(method, name, text, true, guessed)
        # An outside system's positions count the reference's words, so its distances do too.
        text = reference or main
        true = text.places_of(lists[""])
        for method in self._outside:
            guessed = text.places_of(lists.get(method))
            found[f"{method}|{self._main_text}"] = self._score(
                method, self._main_text, text, true, guessed
            )
        self._recordings.append(
            {
                "id": trial.recording.pk,
                "title": trial.recording.title,
                "length": trial.recording.duration,
                "true": true.times,
                "found": found,
            }
        )

    def notes(self) -> Iterator[str]:
        if self._untimed:
            yield (
                f"For {self._untimed} of {len(self._recordings)} recordings, the reference's words "
                f"were not found in what was heard. Their times are guessed, so the scores of "
                f"boundaries there are unreliable."
            )

    def figures(self) -> dict[str, Any] | None:
        rows = [
            {
                "method": method,
                "text": text,
                "is_outside": method in self._outside,
                "recordings": sum(f"{method}|{text}" in own["found"] for own in self._recordings),
                **{
                    name: [getattr(own, name) for own in row.counts]
                    for name in ("precision", "recall", "f")
                },
                **_window_rates(row.windows),
            }
            for (method, text), row in self._rows.items()
        ]
        figures = {"unit": self._tolerance.unit, "tolerances": self._sizes, "chosen": self._chosen}
        return figures | {"rows": rows, "recordings": self._recordings} if rows else None

    def _score(
        self, method: str, name: str, text: TimedText, true: Places, guessed: Places
    ) -> dict[str, Any]:
        """Add one recording to a method's row, and return its own figures."""
        is_in_words = self._tolerance.unit == WORDS
        one, other = (own.positions if is_in_words else own.times for own in (true, guessed))
        counts = [match_boundaries(one, other, size) for size in self._sizes]
        windows = window_errors(true.positions, guessed.positions, len(text.words))
        row = self._rows[method, name]
        row.counts = [a + b for a, b in zip(row.counts, counts, strict=True)]
        row.windows += windows
        return {
            "times": [round(time, 1) for time in guessed.times],
            "counts": astuple(counts[self._chosen]),
            # At each of the tolerances.
            "matched": [own.matched for own in counts],
            **_window_rates(windows),
        }


def _window_rates(errors: WindowErrors) -> dict[str, float | None]:
    """With no words there is no window, and a rate of 0 would read as perfect."""
    rates = {"pk": errors.pk, "windowdiff": errors.windowdiff}
    return {name: rate if errors.windows else None for name, rate in rates.items()}


def _starts(trial: Trial, words: Hypothesis, method: str) -> list[int]:
    def find() -> tuple[bytes, None]:
        stories = segment(words, trial.language, method).stories
        return json.dumps([story.first_word for story in stories[1:]]).encode(), None

    times = [word.start for word in words]
    key = method, weights_version(), trial.language.code, text_of(words), times
    return list(json.loads(bytes(computed(trial.recording, key, find).value)))
