"""The recordings behind one figure of a finished report, the worst first."""

from typing import Any, NamedTuple

from segmentation.metrics import BoundaryCounts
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


def boundary_rows(report: dict[str, Any], key: str) -> list[BoundaryRow]:
    """Return a segmenter's counts in each recording. `key` is its method, "|" and the text."""
    rows = [
        BoundaryRow(recording, BoundaryCounts(*recording["found"][key]["counts"]))
        for recording in timelines(report)
        if key in recording["found"]
    ]
    return sorted(rows, key=lambda row: -row.errors)


def timelines(report: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the true and the found boundaries of each recording that was segmented."""
    return list((report["segmentation"] or {}).get("recordings", ()))


def every_recording(report: dict[str, Any]) -> list[dict[str, Any]]:
    """Return a report's entries for recordings. One may have two: for words and for boundaries."""
    return [*report["recordings"], *timelines(report)]
