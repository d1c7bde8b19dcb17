"""An acoustic model's output for one chunk. It is all that systems need, so the model runs once."""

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
    # Log-probability. Sums compare only between paths over the same stretch of audio.
    acoustic: float


# Arcs that follow one another without a gap.
WordPath = tuple[Arc, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    path: WordPath
    score: float


# The paths through one utterance that a search found, best first.
NBest = list[Candidate]


class AcousticOutput(ABC):
    timeline: Timeline
    # Each phrase's probability of each language, if the model can tell. It is not saved.
    languages: np.ndarray | None = None
    # Whether decoding went round in a loop. It is not saved.
    is_looping = False

    @property
    @abstractmethod
    def greedy(self) -> WordPath:
        """Return the acoustic model's own best words."""

    def close_paths(self) -> list[WordPath]:
        """Return the greedy path, and any that the acoustic model found nearly as good."""
        return [self.greedy]

    @abstractmethod
    def force_align(self, texts: Sequence[str], start: Seconds, end: Seconds) -> WordPath | None:
        """Time and score these words against a stretch of the audio; None if they cannot fit."""

    @abstractmethod
    def arrays(self) -> dict[str, np.ndarray]:
        """Return what `Recogniser.restore` needs to rebuild this output."""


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
    def greedy(self) -> WordPath:
        return tuple(Arc(word.start, word.end, word, 0) for word in self.words)

    def force_align(self, texts: Sequence[str], start: Seconds, end: Seconds) -> WordPath | None:
        return None

    def arrays(self) -> dict[str, np.ndarray]:
        document = json.dumps(
            [[stored_form(word) for word in self.words], self.language, self.fault, self.model]
        )
        return {"fixed": np.frombuffer(document.encode(), np.uint8)}

    @classmethod
    def restore(cls, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> FixedOutput:
        words, *rest = json.loads(arrays["fixed"].tobytes())
        return cls(timeline, [Word(*word) for word in words], *rest)


def stored_form(word: Word) -> list[object]:
    """Return a word as a saved pass holds it."""
    return [word.text, word.start, word.end, word.confidence]


def words_of(path: Iterable[Arc]) -> Hypothesis:
    return [arc.word for arc in path if arc.word]


def texts_of(path: Iterable[Arc]) -> tuple[str, ...]:
    return tuple(arc.word.text for arc in path if arc.word)


def acoustic_score(path: Iterable[Arc]) -> float:
    return sum(arc.acoustic for arc in path)


def best_path(utterances: Sequence[NBest]) -> WordPath:
    """Join the best candidate of each utterance into one path."""
    return tuple(arc for candidates in utterances for arc in candidates[0].path)
