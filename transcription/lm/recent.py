"""A cache model (Kuhn and De Mori 1990): what a recording says once, it is likely to say again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from transcription.languages import Language
from transcription.lm.words import Context
from transcription.words import Word

# About half an hour of speech.
RECENT_WORDS = 5000
ORDER = 3
# The share of single words, which a recording of fewer than FEW_WORDS gets only in part.
WORD_SHARE, FEW_WORDS = 0.1, 100
# What followed a context counts for half, once the context has been heard this often.
SIGHTINGS = 4

Counts = Counter[tuple[str, ...]]


@dataclass(frozen=True)
class RecentWords:
    """A recording's n-grams without one chunk's own, which would only confirm its errors."""

    counts: Counts
    own: Counts

    def adapted(self, probability: float, word: str, context: Context) -> float:
        """Move a word's probability towards how often the recording has it in this context."""
        probability *= 1 - WORD_SHARE
        probability += WORD_SHARE * self._count((word,)) / (self._count(()) + FEW_WORDS)
        for first in reversed(range(len(context))):
            before = context[first:]
            probability = SIGHTINGS * probability + self._count((*before, word))
            probability /= SIGHTINGS + self._count(before)
        return probability

    def _count(self, ngram: tuple[str, ...]) -> float:
        return max(self.counts[ngram] - self.own[ngram], 0)


def recent_words(
    earlier: Sequence[Word], chunks: Iterable[Sequence[Word]], language: Language
) -> list[RecentWords]:
    """Return a model for each chunk, made of the other chunks and the words before them all.

    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> first, second = recent_words([], [untimed("Sales up"), untimed("x")], get_language("en"))
    >>> second.adapted(0.01, "up", ("sales",)) > 0.01 > first.adapted(0.01, "up", ("sales",))
    True
    """
    each = [_counted(words, language) for words in chunks]
    counts = _counted(earlier, language)
    for own in each:
        counts.update(own)
    return [RecentWords(counts, own) for own in each]


def _counted(words: Sequence[Word], language: Language) -> Counts:
    """Count each n-gram at the confidence of its least sure word. The empty one counts words."""
    said = [(text, word.confidence) for word in words for text in language.spoken_words(word.text)]
    texts, confidences = [text for text, _ in said], [confidence for _, confidence in said]
    counts: dict[tuple[str, ...], float] = {(): sum(confidences)}
    for length in range(1, ORDER + 1):
        for first in range(len(said) - length + 1):
            ngram = tuple(texts[first : first + length])
            counts[ngram] = counts.get(ngram, 0) + min(confidences[first : first + length])
    return Counter(counts)
