"""The sentence that a report opens with."""

from typing import Any

import numpy as np

from bnsite.evaluation.boundary_scores import EVEN, RECOGNISED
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
        f"{_chance(report['tests']['p'][first][second])}"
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
    scores = [row["f"][found["chosen"]] for row in (best, others[0])]
    names = [row["method"] for row in (best, others[0])]
    if scores[0] == scores[1]:
        return f"On story boundaries, {names[0]} and {names[1]} tie, with an F of {scores[0]:.2f}."
    counts = (
        [own["found"][f"{name}|{RECOGNISED}"]["counts"] for own in found["recordings"]]
        for name in names
    )
    p = paired_p(
        *(
            np.array([(2 * matched, true + guessed) for matched, true, guessed in own], float)
            for own in counts
        )
    )
    return (
        f"On story boundaries, {names[0]} leads, with an F of {scores[0]:.2f} against "
        f"{scores[1]:.2f} for {names[1]}. {_chance(p)}"
    )


def _chance(p: float) -> str:
    value = "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"
    return (
        f"That is significant ({value})."
        if p < SIGNIFICANT
        else f"That is not significant ({value})."
    )
