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


def text_of(words: Hypothesis) -> str:
    return " ".join(word.text for word in words)
