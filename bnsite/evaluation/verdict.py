"""The sentences that a report opens with."""

from operator import itemgetter
from typing import Any

import numpy as np
from django.utils.text import get_text_list

from bnsite.evaluation.boundary_scores import EVEN, REFERENCE
from segmentation.metrics import BoundaryCounts
from transcription.scoring.statistics import pairwise_p

SIGNIFICANT = 0.05
MOST_PLACES = 6


def verdict(report: dict[str, Any]) -> str:
    parts = [
        _on_words(report),
        _on_boundaries(report["segmentation"]) if report["segmentation"] else "",
        _on_speakers(report["speakers"]) if report.get("speakers") else "",
    ]
    return (
        " ".join(filter(None, parts)) or "The references hold no words, so there is no error rate."
    )


def _on_words(report: dict[str, Any]) -> str:
    names = [own["name"] for own in report["systems"]]
    rates = {n: own["wer"] for n, own in enumerate(report["systems"]) if own["wer"] is not None}
    if not rates:
        return ""
    firsts, *lower = _ranks(rates)
    name, best = _listed(names, firsts), rates[firsts[0]]
    if len(firsts) > 1:
        return f"{name} tie for the lowest word error rate, {best:.1%}."
    if not lower:
        return f"{name} has a word error rate of {best:.1%}."
    rate = rates[lower[0][0]]
    places = _places(100 * best, 100 * rate, 1 if rate - best >= 0.002 else 2)
    # Between the figures as they are printed, so that the sentence adds up.
    points = round(100 * rate, places) - round(100 * best, places)
    saved = 1 - best / rate
    return (
        f"{name} wins, with a word error rate of {best:.{places}%} against "
        f"{rate:.{places}%} for {_listed(names, lower[0])}: {points:.{places}f} points, or "
        f"{'under 1%' if saved < 0.01 else f'{saved:.0%}'}, fewer errors. "
        f"{_significance(names, report['tests']['p'][firsts[0]], lower)}"
    )


def _on_boundaries(found: dict[str, Any]) -> str:
    if not any(one["true"] for one in found["recordings"]):
        return "The references hold no story boundaries, so F tells nothing about the segmenters."
    rows = [row for row in found["rows"] if row["text"] != REFERENCE]
    # The floor comes first among its equals.
    rows.sort(key=lambda row: row["method"] != EVEN)
    names, scores = [row["method"] for row in rows], [row["f"][found["chosen"]] for row in rows]
    firsts, *lower = _ranks({n: -score for n, score in enumerate(scores)})
    name, best = _listed(names, firsts), scores[firsts[0]]
    within = f"within {found['tolerances'][found['chosen']]:g} "
    within += "s" if found["unit"] == "s" else "words"
    if len(firsts) > 1:
        return f"On story boundaries, {name} tie, with an F of {best:.2f}, {within}."
    score = scores[lower[0][0]]
    places = _places(best, score, 2)
    p = pairwise_p([_f_fractions(found, row) for row in rows])[firsts[0]]
    return (
        f"On story boundaries, {name} leads, with an F of {best:.{places}f} against "
        f"{score:.{places}f} for {_listed(names, lower[0])}, {within}. "
        f"{_significance(names, p, lower)}"
    )


def _on_speakers(found: dict[str, Any]) -> str:
    rows = sorted((row for row in found["rows"] if row["der"] is not None), key=itemgetter("der"))
    rates = [f"{row['der']:.1%} for {row['name']}" for row in rows]
    return f"The diarisation error rate is {get_text_list([*rates], 'and')}." if rates else ""


def _ranks(scores: dict[int, float]) -> list[list[int]]:
    """Group the systems that have the same score, the lowest first."""
    return [[n for n in scores if scores[n] == score] for score in sorted(set(scores.values()))]


def _listed(names: list[str], numbers: list[int]) -> str:
    return str(get_text_list([names[n] for n in numbers], "and"))


def _places(one: float, other: float, least: int) -> int:
    """Return how many decimal places tell two figures apart."""
    telling = (n for n in range(least, MOST_PLACES) if round(one, n) != round(other, n))
    return next(telling, MOST_PLACES)


def _f_fractions(found: dict[str, Any], row: dict[str, Any]) -> np.ndarray:
    """Return the numerator and the denominator of a method's F on each recording."""
    key = f"{row['method']}|{row['text']}"
    counts = (BoundaryCounts(*one["found"][key]["counts"]) for one in found["recordings"])
    return np.array([(2 * one.matched, one.reference + one.found) for one in counts], float)


def _significance(names: list[str], against: list[Any], lower: list[list[int]]) -> str:
    """Say whether the lead is more than chance. `against` has the leader's p for each system."""
    p = max(against[n] for n in lower[0])
    value = "p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}"
    if p >= SIGNIFICANT:
        return f"That is not significant ({value})."
    # One that is further behind may be so on only a few recordings.
    if close := [n for rank in lower for n in rank if against[n] >= SIGNIFICANT]:
        return f"That is significant ({value}), but its lead over {_listed(names, close)} is not."
    return f"That is significant ({value})."
