"""The recordings behind one figure of a finished report, the worst first."""

from dataclasses import replace
from typing import Any, NamedTuple

from segmentation.metrics import BoundaryCounts, match_boundaries
from transcription.scoring.wer import WordErrors


class WordRow(NamedTuple):
    # As the report lists it.
    recording: dict[str, Any]
    errors: int
    words: int

    @property
    def rate(self) -> float | None:
        return self.errors / self.words if self.words else None


class BoundaryRow(NamedTuple):
    recording: dict[str, Any]
    counts: BoundaryCounts
    pk: float | None
    windowdiff: float | None

    @property
    def errors(self) -> int:
        """Return the number of misses and false alarms."""
        return self.counts.reference + self.counts.found - 2 * self.counts.matched


def word_rows(report: dict[str, Any], system: dict[str, Any], condition: str = "") -> list[WordRow]:
    """Return a system's word errors in each recording, or in its speech of one condition."""
    rows = []
    for recording, counts, conditions in zip(
        report["recordings"], system["by_recording"], system["conditions_by_recording"], strict=True
    ):
        whole = WordErrors(*counts)
        errors, words = (
            conditions.get(condition, (0, 0)) if condition else (whole.total, whole.reference_words)
        )
        if errors or words:
            rows.append(WordRow(recording, errors, words))
    return sorted(rows, key=lambda row: -(row.rate or 0))


def tolerance_at(report: dict[str, Any], size: float | None) -> float:
    """Return the tolerance that was asked for if the report has it, and otherwise its own."""
    found = report["segmentation"]
    # An older report kept too little to count again in words.
    can_count = found["unit"] == "s" or all("is_outside" in row for row in found["rows"])
    if can_count and size is not None and size in found["tolerances"]:
        return size
    return float(found["tolerances"][found["chosen"]])


def boundary_rows(report: dict[str, Any], key: str, size: float | None = None) -> list[BoundaryRow]:
    """Return a segmenter's counts in each recording. `key` is its method, "|" and the text.

    `size` is from `tolerance_at`. Without it, they are at the report's own tolerance.
    """
    found, rows = report["segmentation"], []
    for recording in (one for one in timelines(report) if key in one["found"]):
        own = recording["found"][key]
        counts = BoundaryCounts(*own["counts"])
        if size is not None and "matched" in own:
            counts = replace(counts, matched=own["matched"][found["tolerances"].index(size)])
        elif size is not None and found["unit"] == "s":
            counts = match_boundaries(recording["true"], own["times"], size)
        rows.append(BoundaryRow(recording, counts, own.get("pk"), own.get("windowdiff")))
    return sorted(rows, key=lambda row: -row.errors)


def timelines(report: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the true and the found boundaries of each recording that was segmented."""
    return list((report["segmentation"] or {}).get("recordings", ()))


def every_recording(report: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a report's entries for recordings. One has an entry in each part that scored it."""
    # An older report has no such part.
    voices = (report.get("speakers") or {}).get("recordings", ())
    return [*report["recordings"], *timelines(report), *voices]
