"""The sentence that a report opens with."""

from typing import Any

import numpy as np

from bnsite.evaluation.boundary_scores import EVEN, RECOGNISED
from segmentation.metrics import BoundaryCounts
from transcription.scoring.statistics import paired_p

SIGNIFICANT = 0.05


def verdict(report: dict[str, Any]) -> str:
    parts = [
        _on_words(report),
        _on_boundaries(report["segmentation"]) if report["segmentation"] else "",
    ]
    return (
        " ".join(filter(None, parts)) or "The references hold no words, so there is no error rate."
    )


def _on_words(report: dict[str, Any]) -> str:
    rated = [(own["wer"], n) for n, own in enumerate(report["systems"]) if own["wer"] is not None]
    if not rated:
        return ""
    (best, first), *others = sorted(rated)
    name = report["systems"][first]["name"]
    if not others:
        return f"{name} has a word error rate of {best:.1%}."
    rate, second = others[0]
    runner_up = report["systems"][second]["name"]
    if rate == best:
        return f"{name} and {runner_up} tie for the lowest word error rate, {best:.1%}."
    places = 1 if rate - best >= 0.002 else 2
    # Between the figures as they are printed, so that the sentence adds up.
    points = round(100 * rate, places) - round(100 * best, places)
    return (
        f"{name} wins, with a word error rate of {best:.{places}%} against "
        f"{rate:.{places}%} for {runner_up}: "
        f"{points:.{places}f} points, or {1 - best / rate:.0%}, fewer errors. "
        f"{_significance(report['tests']['p'][first][second])}"
    )


def _on_boundaries(found: dict[str, Any]) -> str:
    rows = [
        r
        for r in found["rows"]
        if r["text"] == RECOGNISED and r["recordings"] == len(found["recordings"])
    ]
    best, *others = sorted(
        rows, key=lambda row: (-row["f"][found["chosen"]], row["method"] != EVEN)
    )
    if not others:
        return ""
    runner_up = others[0]
    name, score = best["method"], best["f"][found["chosen"]]
    other_name, other_score = runner_up["method"], runner_up["f"][found["chosen"]]
    if score == other_score:
        return f"On story boundaries, {name} and {other_name} tie, with an F of {score:.2f}."
    p = paired_p(_f_fractions(found, name), _f_fractions(found, other_name))
    return (
        f"On story boundaries, {name} leads, with an F of {score:.2f} against "
        f"{other_score:.2f} for {other_name}. {_significance(p)}"
    )


def _f_fractions(found: dict[str, Any], method: str) -> np.ndarray:
    """Return the numerator and the denominator of a method's F on each recording."""
    key = f"{method}|{RECOGNISED}"
    counts = (BoundaryCounts(*one["found"][key]["counts"]) for one in found["recordings"])
    return np.array([(2 * one.matched, one.reference + one.found) for one in counts], float)


def _significance(p: float) -> str:
    value = "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"
    return (
        f"That is significant ({value})."
        if p < SIGNIFICANT
        else f"That is not significant ({value})."
    )
