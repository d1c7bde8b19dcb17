"""Find the words that are spelt or said most like a stretch of recognised words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from transcription.phonetics.confusion import broad

LEAST_SIMILARITY = 60
NEAREST = 6
QUERIES_AT_ONCE = 128


@dataclass(frozen=True, slots=True)
class Entry:
    """A word or name as it is written, with one way to say it."""

    text: str
    # The same as `text`, unless the user spelt out how it sounds.
    spelling: str
    phones: str

    def __add__(self, other: Entry) -> Entry:
        text, spelling = f"{self.text} {other.text}", f"{self.spelling} {other.spelling}"
        return Entry(text, spelling, self.phones + other.phones)

    @property
    def letters(self) -> str:
        return self.spelling.replace(" ", "")


class SoundIndex:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = entries
        self._letters = [entry.letters for entry in entries]
        self._sounds = [broad(entry.phones) for entry in entries]

    def nearest(self, heard: Sequence[Entry]) -> list[list[Entry]]:
        """Return, for each query, the entries that are nearest in spelling and then in sound."""
        by_letters = _nearest([entry.letters for entry in heard], self._letters)
        by_sound = _nearest([broad(entry.phones) for entry in heard], self._sounds)
        return [
            [self._entries[number] for number in dict.fromkeys(spelt + said)]
            for spelt, said in zip(by_letters, by_sound, strict=True)
        ]


def _nearest(queries: list[str], choices: list[str]) -> list[list[int]]:
    found = []
    for first in range(0, len(queries), QUERIES_AT_ONCE):
        scores = process.cdist(
            queries[first : first + QUERIES_AT_ONCE],
            choices,
            scorer=Indel.normalized_similarity,
            score_cutoff=LEAST_SIMILARITY / 100,
            score_multiplier=100,
            dtype=np.uint8,
            workers=-1,
        )
        for row in scores:
            close = np.flatnonzero(row)
            found.append(close[np.argsort(~row[close], kind="stable")[:NEAREST]].tolist())
    return found
