"""What an acoustic model made of one chunk: all that the systems need, so that it runs once."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from transcription.audio.chunks import Timeline
from transcription.words import Hypothesis, Seconds, Word


@dataclass(frozen=True, slots=True)
class Arc:
    """A word with the pause that follows it, on the chunk's clock. No word means only a pause."""

    start: Seconds
    end: Seconds
    word: Word | None
    # Log-probability. Sums compare only between readings of the same stretch of audio.
    acoustic: float


# Arcs that follow one another without a gap.
Reading = tuple[Arc, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    reading: Reading
    score: float


# The readings of one utterance that a search found, best first.
NBest = list[Candidate]


class AcousticOutput(ABC):
    timeline: Timeline
    # Neither of these is kept. The first is each phrase's probability of each language, if the
    # model can tell. The second says that decoding went round in a loop.
    languages: np.ndarray | None = None
    is_stuck = False

    @property
    @abstractmethod
    def greedy(self) -> Reading:
        """The acoustic model's own best words."""

    def close_readings(self) -> list[Reading]:
        """The greedy reading, and any that the acoustic model found nearly as good."""
        return [self.greedy]

    @abstractmethod
    def read(self, texts: Sequence[str], start: Seconds, end: Seconds) -> Reading | None:
        """Time and score these words against a stretch of the audio; None if they cannot fit."""

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """What `Recogniser.restore` needs to make this hearing again."""


@dataclass
class FixedOutput(AcousticOutput):
    """Words that no system changes: those of another language, or none where none could be made."""

    timeline: Timeline
    words: Sequence[Word] = ()
    language: str = ""
    # Why there are no words, if a model did not load.
    fault: str = ""
    # What made the words, if it was not the main model.
    model: str = ""

    @property
    def greedy(self) -> Reading:
        return tuple(Arc(word.start, word.end, word, 0) for word in self.words)

    def read(self, texts: Sequence[str], start: Seconds, end: Seconds) -> Reading | None:
        return None

    def arrays(self) -> dict[str, np.ndarray]:
        document = json.dumps(
            [[word[:4] for word in self.words], self.language, self.fault, self.model]
        )
        return {"fixed": np.frombuffer(document.encode(), np.uint8)}

    @classmethod
    def restore(cls, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> "FixedOutput":
        words, *rest = json.loads(arrays["fixed"].tobytes())
        return cls(timeline, [Word(*word) for word in words], *rest)


def words_of(reading: Iterable[Arc]) -> Hypothesis:
    return [arc.word for arc in reading if arc.word]


def texts_of(reading: Iterable[Arc]) -> tuple[str, ...]:
    return tuple(arc.word.text for arc in reading if arc.word)


def acoustic_score(reading: Iterable[Arc]) -> float:
    return sum(arc.acoustic for arc in reading)


def best_reading(utterances: Sequence[NBest]) -> Reading:
    return tuple(arc for candidates in utterances for arc in candidates[0].reading)
