"""Each segmenter's boundaries against the true ones, on the reference's text and on a system's."""

import json
from collections import defaultdict
from dataclasses import astuple, dataclass, field
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from bnsite.archive.models import Recording
from bnsite.evaluation.computed import computed
from bnsite.evaluation.models import BoundaryList
from bnsite.evaluation.plan import Plan, Trial
from segmentation.methods.fusion.weights import weights_version
from segmentation.metrics import BoundaryCounts, WindowErrors, match_boundaries, window_errors
from segmentation.stories import segment
from segmentation.tolerance import read_tolerance
from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.words import Hypothesis, text_of, untimed

EVEN = "evenly spaced"
REFERENCE, RECOGNISED = "reference", "recognised"
TOLERANCES = {"s": [1, 2, 3, 5, 8, 10, 15, 20, 30], "w": [2, 5, 10, 15, 25, 35, 50, 75, 100]}


@dataclass
class _Row:
    counts: list[BoundaryCounts]
    windows: WindowErrors = field(default_factory=WindowErrors)


class BoundaryScores:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._tolerance = plan, read_tolerance(plan.tolerance)
        self._sizes = sorted({*TOLERANCES[self._tolerance.unit], self._tolerance.size})
        self._rows: dict[tuple[str, str], _Row] = defaultdict(
            lambda: _Row([BoundaryCounts()] * len(self._sizes))
        )
        self._recordings: list[dict[str, Any]] = []

    def add(self, trial: Trial, recognised: Hypothesis) -> None:
        lists = {own.system: own for own in trial.recording.boundary_lists.all()}
        said = untimed(trial.reference.text) if trial.reference else []
        clock = times_of(said, recognised)
        true = lists[""]
        texts = {RECOGNISED: (recognised, np.array([word.start for word in recognised]))}
        if said:
            texts[REFERENCE] = said, clock

        def positions(boundaries: BoundaryList, text: str) -> list[int]:
            words, times = texts[text]
            if boundaries.unit == "w" and text == REFERENCE:
                found = np.array(boundaries.places, int)
            else:
                # Half a word's grace, since two systems time the same word a little apart.
                found = np.searchsorted(times, seconds_of(boundaries, clock) - 0.2)
            return [n for n in sorted(set(found.tolist())) if 0 < n < len(words)]

        # One at or before the first word is the recording's start.
        opening = recognised[0].start + 0.2 if recognised else 0
        true_times = [time for time in seconds_of(true, clock).tolist() if time > opening]
        entry: dict[str, Any] = {
            "id": trial.recording.pk,
            "title": trial.recording.title,
            "length": trial.recording.duration,
            "true": true_times,
            "found": {},
        }
        for text, (words, times) in texts.items():
            true_starts = positions(true, text)
            found = {
                m: _starts(trial.recording, words, trial.language, m) for m in self._plan.segmenters
            }
            found[EVEN] = [
                len(words) * n // (len(true_starts) + 1) for n in range(1, len(true_starts) + 1)
            ]
            outside = {n: lists[n] for n in self._plan.outside if n in lists and text == RECOGNISED}
            found |= {name: positions(own, text) for name, own in outside.items()}
            for method, starts in found.items():
                found_times = (
                    (seconds_of(outside[method], clock) if method in outside else times[starts])
                    .round(1)
                    .tolist()
                )
                found_times = [time for time in found_times if time > opening]
                if self._tolerance.unit == "w":
                    counts = [match_boundaries(true_starts, starts, size) for size in self._sizes]
                else:
                    counts = [
                        match_boundaries(true_times, found_times, size) for size in self._sizes
                    ]
                row = self._rows[method, text]
                row.counts = [a + b for a, b in zip(row.counts, counts, strict=True)]
                row.windows += window_errors(true_starts, starts, len(words))
                chosen = counts[self._sizes.index(self._tolerance.size)]
                entry["found"][f"{method}|{text}"] = {
                    "times": found_times,
                    "counts": astuple(chosen),
                }
        self._recordings.append(entry)

    def figures(self) -> dict[str, Any] | None:
        rows = [
            {
                "method": method,
                "text": text,
                "recordings": sum(f"{method}|{text}" in own["found"] for own in self._recordings),
                **{
                    name: [getattr(own, name) for own in row.counts]
                    for name in ("precision", "recall", "f")
                },
                "pk": row.windows.pk,
                "windowdiff": row.windows.windowdiff,
            }
            for (method, text), row in self._rows.items()
        ]
        chosen = self._sizes.index(self._tolerance.size)
        figures = {"unit": self._tolerance.unit, "tolerances": self._sizes, "chosen": chosen}
        return figures | {"rows": rows, "recordings": self._recordings} if rows else None


def seconds_of(boundaries: BoundaryList, clock: np.ndarray) -> np.ndarray:
    """Return the time of each boundary. `clock` has the start of each word of the reference."""
    places = np.array(boundaries.places, float)
    return places if boundaries.unit == "s" else clock[places[places < len(clock)].astype(int)]


def times_of(said: Hypothesis, recognised: Hypothesis) -> np.ndarray:
    """Estimate when each word of a reference starts, from the recognised words that match."""
    one, other = (["".join(bare_words(word.text)) for word in own] for own in (said, recognised))
    points = [
        (first + n, recognised[start + n].start)
        for tag, first, last, start, end in Levenshtein.opcodes(one, other).as_list()
        if tag in ("equal", "replace")
        for n in range(min(last - first, end - start))
    ]
    return np.interp(np.arange(len(said)), *np.array(points or [(0, 0)]).T)


def _starts(recording: Recording, words: Hypothesis, language: Language, method: str) -> list[int]:
    def find() -> tuple[bytes, None]:
        stories = segment(words, language, method).stories
        return json.dumps([story.first_word for story in stories[1:]]).encode(), None

    key = method, weights_version(), language.code, text_of(words), [word.start for word in words]
    return list(json.loads(bytes(computed(recording, key, find).value)))
