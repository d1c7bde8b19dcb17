"""Take the titles and words of deleted recordings out of a report. Its figures stay."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from bnsite.evaluation.breakdown import every_recording
from transcription.languages.base import bare_words


@dataclass
class Loss:
    """What some recordings brought to one report."""

    recordings: Collection[int]
    # All that was said or heard in them.
    words: set[str] = field(default_factory=set)
    # For each system's place: (said, heard) -> how often.
    confusions: dict[int, Counter[tuple[str, str]]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    # Likewise for pairs of phones.
    phones: dict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))


def redact_plan(plan: dict[str, Any], loss: Loss) -> None:
    """Drop the keywords that the recordings held, and the queries that only they answered."""
    if keywords := plan.get("keywords"):
        plan["keywords"] = [k for k in keywords if loss.words.isdisjoint(bare_words(k))]
    for query in list(plan.get("queries", ())):
        others = [one for one in query["relevant"] if one[0] not in loss.recordings]
        if query["relevant"] and not others:
            plan["queries"].remove(query)
        query["relevant"] = others


def redact_report(report: dict[str, Any], loss: Loss) -> None:
    redact_plan(report["settings"], loss)
    lost = [entry for entry in every_recording(report) if entry["id"] in loss.recordings]
    if not lost:
        return
    notes = report["notes"][1:] if _deleted(report) else report["notes"]
    # The longest first, since one title may be the start of another.
    for entry in sorted(lost, key=lambda entry: -len(entry["title"])):
        # As `fairness` lists them.
        listed = rf"(reference for |includes |, ){re.escape(entry['title'])}(?=, | and \d+ more)"
        notes = [re.sub(listed, r"\1a deleted recording", note) for note in notes]
        entry |= {"title": f"Deleted recording {entry['id']}", "is_deleted": True}
    report["notes"] = [_note(report), *notes]
    for number, system in enumerate(report["systems"]):
        gone = loss.confusions[number]
        rows = ([said, heard, n - gone[said, heard]] for said, heard, n in system["confusions"])
        system["confusions"] = sorted((row for row in rows if row[2] > 0), key=lambda r: -r[2])
        system["phones"] = dict(Counter(system["phones"]) - loss.phones[number])
    if found := report["retrieval"]:
        found["weights"] = [row for row in found["weights"] if row[0] not in loss.words]


def _deleted(report: dict[str, Any]) -> int:
    return len({entry["id"] for entry in every_recording(report) if entry.get("is_deleted")})


def _note(report: dict[str, Any]) -> str:
    count, whole = _deleted(report), len({entry["id"] for entry in every_recording(report)})
    return (
        f"Deleted since this report was made: {count} of its {whole} "
        f"recording{'s' * (whole > 1)}. The verdict and the figures still count what was deleted, "
        f"so they cannot be checked or repeated. The confusions leave it out."
    )
