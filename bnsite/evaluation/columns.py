"""Alignments as they are stored, and two of them side by side."""

import json
import zlib
from collections import defaultdict
from dataclasses import dataclass
from itertools import zip_longest

from transcription.scoring.pairing import Pair
from transcription.words import Seconds

# About how long a word takes, for those that no system timed.
PACE: Seconds = 0.3


@dataclass(frozen=True)
class Column:
    said: str
    # For each system: "C", "S", "D", "I" or blank, and its word.
    heard: list[tuple[str, str]]
    time: Seconds

    @property
    def is_wrong(self) -> bool:
        return any(kind in ("S", "D", "I") for kind, _ in self.heard)


def pack_pairs(pairs: list[Pair]) -> bytes:
    columns = list(
        zip(*((p.kind, p.reference, p.hypothesis, p.place, p.time) for p in pairs), strict=True)
    )
    return zlib.compress(json.dumps(columns, separators=(",", ":")).encode(), 1)


def side_by_side(packed: list[bytes]) -> list[Column]:
    # (place in the reference, whether after it) -> each system's steps there.
    places: dict[tuple[int, bool], list[list[tuple[str, str, str, Seconds | None]]]]
    places = defaultdict(lambda: [[] for _ in packed])
    for system, own in enumerate(packed):
        for kind, said, heard, place, time in zip(*json.loads(zlib.decompress(own)), strict=True):
            places[place, not said][system].append((kind, said, heard, time))
    columns: list[Column] = []
    for key in sorted(places):
        for steps in zip_longest(*places[key], fillvalue=("", "", "", None)):
            guess = columns[-1].time + PACE if columns else 0
            time = next((step[3] for step in steps if step[3] is not None), guess)
            said = max(step[1] for step in steps)
            columns.append(Column(said, [(step[0], step[2]) for step in steps], time))
    return columns
