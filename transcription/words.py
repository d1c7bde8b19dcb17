from dataclasses import dataclass
from enum import StrEnum

Seconds = float


class Origin(StrEnum):
    RECOGNISED = "recognised"
    REPAIRED = "repaired"
    SCRIPT = "script"
    CORRECTED = "corrected"


@dataclass(frozen=True, slots=True)
class Word:
    text: str
    start: Seconds
    end: Seconds
    confidence: float
    origin: Origin = Origin.RECOGNISED


Hypothesis = list[Word]


def merged(words: Hypothesis, text: str) -> Word:
    """One word in place of several, as sure as the least sure of them."""
    origin = next((w.origin for w in words if w.origin != Origin.RECOGNISED), Origin.RECOGNISED)
    return Word(text, words[0].start, words[-1].end, min(w.confidence for w in words), origin)


def text_of(words: Hypothesis) -> str:
    return " ".join(word.text for word in words)
