"""Alignments as they are stored, and two of them side by side."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

from django.http import Http404

from bnsite.archive.models import Recording
from bnsite.evaluation.clock import with_times
from bnsite.evaluation.models import Comparison
from transcription.languages import get_language
from transcription.scoring.pairing import Pair
from transcription.words import Seconds


class Step(NamedTuple):
    """One system's step at one place of the reference. A blank one pads a shorter alignment."""

    kind: str = ""
    reference: str = ""
    hypothesis: str = ""
    time: Seconds | None = None


@dataclass(frozen=True)
class Column:
    said: str
    # For each system: "C", "S", "D", "I" or blank, and its word.
    heard: list[tuple[str, str]]
    # None where neither the sound nor any file tells.
    time: Seconds | None

    @property
    def is_wrong(self) -> bool:
        return any(kind in ("S", "D", "I") for kind, _ in self.heard)


def pack_pairs(pairs: list[Pair]) -> bytes:
    columns = list(
        zip(*((p.kind, p.reference, p.hypothesis, p.place, p.time) for p in pairs), strict=True)
    )
    return zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 1)


def unpack_pairs(packed: bytes | memoryview) -> list[Pair]:
    """Return the pairs, without the written forms and conditions, which are not stored."""
    rows = zip(*json.loads(zlib.decompress(packed)), strict=True)
    return [Pair(kind, said, heard, place, "", time, "") for kind, said, heard, place, time in rows]


def side_by_side(alignments: list[list[Pair]]) -> list[Column]:
    """Line up several systems' alignments by the reference's words."""
    # (place in the reference, whether after it) -> each system's steps there.
    places: dict[tuple[int, bool], list[list[Step]]] = defaultdict(lambda: [[] for _ in alignments])
    for system, pairs in enumerate(alignments):
        for kind, reference, hypothesis, place, _, time, _ in pairs:
            places[place, not reference][system].append(Step(kind, reference, hypothesis, time))
    columns: list[Column] = []
    for key in sorted(places):
        for steps in zip_longest(*places[key], fillvalue=Step()):
            time = next((step.time for step in steps if step.time is not None), None)
            said = max(step.reference for step in steps)
            columns.append(Column(said, [(step.kind, step.hypothesis) for step in steps], time))
    return columns


def columns_of(
    comparison: Comparison, recording: Recording, asked: dict[str, Any]
) -> tuple[list[int], list[Column]]:
    stored = dict(comparison.alignments.filter(recording=recording).values_list("system", "pairs"))
    chosen = chosen_systems(comparison.report, asked) if stored and comparison.report else []
    alignments = [unpack_pairs(stored[n]) for n in chosen]
    # An older report left untimed the words that no system had timed.
    if recording.transcript and any(pair.time is None for own in alignments for pair in own):
        alignments = with_times(alignments, recording.words, get_language(recording.language))
    return chosen, side_by_side(alignments)


def chosen_systems(figures: dict[str, Any], asked: dict[str, Any]) -> list[int]:
    """Return the numbers of two of a report's systems: those asked for, or else the best."""
    systems = figures["systems"]
    best = sorted(range(len(systems)), key=lambda n: systems[n]["wer"] or 0)
    if not best:
        raise Http404
    return list(dict.fromkeys(n for n in (asked["a"], asked["b"], *best) if n in best))[:2]
