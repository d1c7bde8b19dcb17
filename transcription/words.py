from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

Seconds = float
SHORTEST_WORD: Seconds = 0.02


class Origin(StrEnum):
    RECOGNISED = "recognised"
    REPAIRED = "repaired"
    SCRIPT = "script"
    CORRECTED = "corrected"


MACHINE_MADE = frozenset({Origin.RECOGNISED, Origin.REPAIRED})


# A tuple, since a long recording has very many, and a frozen dataclass is four times slower to
# make.
class Word(NamedTuple):
    text: str
    start: Seconds
    end: Seconds
    confidence: float
    origin: Origin = Origin.RECOGNISED
    # Blank for the recording's main language.
    language: str = ""


Hypothesis = list[Word]


class Stretch(NamedTuple):
    start: Seconds
    end: Seconds
    # Blank for the recording's main language.
    language: str = ""


class LanguageWords(NamedTuple):
    # Blank for the recording's main language.
    language: str
    words: Hypothesis


def shifted[Timed: (Word, Stretch)](timed: Iterable[Timed], by: Seconds) -> list[Timed]:
    return [t._replace(start=round(t.start + by, 3), end=round(t.end + by, 3)) for t in timed]


def middle(word: Word) -> Seconds:
    return (word.start + word.end) / 2


def within(words: Hypothesis, start: Seconds, end: Seconds) -> slice:
    """Return the slice of the words whose middles lie between two times.

    >>> words = [Word("a", 0, 1, 1), Word("b", 1, 2, 1), Word("c", 2, 3, 1)]
    >>> text_of(words[within(words, 0.8, 3)])
    'b c'
    """
    return slice(bisect_left(words, start, key=middle), bisect_right(words, end, key=middle))


def in_languages(words: Hypothesis, foreign: Iterable[Stretch]) -> Hypothesis:
    """Give the words of each stretch its language."""
    words = list(words)
    for start, end, language in foreign:
        span = within(words, start, end)
        words[span] = [word._replace(language=language) for word in words[span]]
    return words


def in_commonest_language(words: Sequence[Word]) -> LanguageWords:
    """Return the language that most of the words have, and those words."""
    counts = Counter(word.language for word in words)
    code = max(counts, key=counts.__getitem__, default="")
    return LanguageWords(code, [word for word in words if word.language == code])


def in_strict_order(words: Hypothesis) -> Hypothesis:
    """Give each word a time of its own. Warping can leave it none, and voting can overlap two."""
    ordered: Hypothesis = []
    for word in words:
        start = round(max(word.start, ordered[-1].end if ordered else 0), 3)
        end = round(max(word.end, start + SHORTEST_WORD), 3)
        ordered.append(word._replace(start=start, end=end))
    return ordered


def merged(words: Hypothesis, text: str) -> Word:
    """Merge words into one with this text, and the lowest of their confidences."""
    origin = next((w.origin for w in words if w.origin != Origin.RECOGNISED), Origin.RECOGNISED)
    confidence = min(word.confidence for word in words)
    return Word(text, words[0].start, words[-1].end, confidence, origin, words[0].language)


def untimed(text: str) -> Hypothesis:
    """Split plain text at whitespace into words without times."""
    return [Word(word, 0, 0, 1, Origin.SCRIPT) for word in text.split()]


def text_of(words: Iterable[Word]) -> str:
    return " ".join(word.text for word in words)
