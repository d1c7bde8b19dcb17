from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

Seconds = float
SHORTEST_WORD: Seconds = 0.02


class Origin(StrEnum):
    RECOGNISED = "recognised"
    REPAIRED = "repaired"
    SCRIPT = "script"
    CORRECTED = "corrected"


# A tuple, since a long recording has very many, and a frozen dataclass is four times slower to
# make.
class Word(NamedTuple):
    text: str
    start: Seconds
    end: Seconds
    confidence: float
    origin: Origin = Origin.RECOGNISED


Hypothesis = list[Word]


def in_strict_order(words: Hypothesis) -> Hypothesis:
    """Give each word a time of its own. Warping can leave it none, and voting can overlap two."""
    ordered: Hypothesis = []
    for word in words:
        start = round(max(word.start, ordered[-1].end if ordered else 0), 3)
        end = round(max(word.end, start + SHORTEST_WORD), 3)
        ordered.append(word._replace(start=start, end=end))
    return ordered


def merged(words: Hypothesis, text: str) -> Word:
    """One word in place of several, as sure as the least sure of them."""
    origin = next((w.origin for w in words if w.origin != Origin.RECOGNISED), Origin.RECOGNISED)
    return Word(text, words[0].start, words[-1].end, min(w.confidence for w in words), origin)


def untimed(text: str) -> Hypothesis:
    """Plain text as words: whatever whitespace separates."""
    return [Word(word, 0, 0, 1, Origin.SCRIPT) for word in text.split()]


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
