"""Which speaker said each word."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

from transcription.languages import Language
from transcription.languages.sentence_ends import sentence_starts, starts_sentence
from transcription.words import Seconds, Word, middle

# A change of speaker that is this near to a sentence's end is taken to be there.
SLACK: Seconds = 0.7


class Turn(NamedTuple):
    start: Seconds
    end: Seconds
    # From one, in the order of their first turns.
    speaker: int


def sentence_times(words: Sequence[Word], language: Language) -> list[Seconds]:
    """Return when each sentence but the first starts: just before its first word."""
    return [
        (max(words[n - 1].end, words[n].start - 0.3) + words[n].start) / 2
        for n in sentence_starts(words, language)[1:]
    ]


def speakers_of(
    words: Sequence[Word], turns: Sequence[Sequence[float]], language: Language
) -> list[int]:
    """Return the speaker's number for each word, or an empty list if there are no turns.

    A word belongs to the turn that its middle is in or nearest to. A change of speaker moves to a
    sentence end if one is near.

    >>> from transcription.languages import get_language
    >>> words = [Word(text, n, n + 1, 1) for n, text in enumerate(["Why", "now?", "Money."])]
    >>> speakers_of(words, [Turn(0, 2, 1), Turn(2, 3, 2)], get_language("en"))
    [1, 1, 2]
    """
    if not (turns and words):
        return []
    # Only the turns around these words, which may be one story of very many.
    first, last = (
        bisect_left(turns, time, key=itemgetter(0)) for time in (words[0].start, words[-1].end)
    )
    near = list(map(Turn._make, turns[max(first - 1, 0) : last + 1]))
    edges = [(before.end + after.start) / 2 for before, after in pairwise(near)]
    firsts = [0, *(_first_word_after(edge, words, language) for edge in edges), len(words)]
    speakers: list[int] = []
    for turn, end in zip(near, firsts[1:], strict=True):
        speakers += [int(turn.speaker)] * (end - len(speakers))
    return speakers


def _first_word_after(time: Seconds, words: Sequence[Word], language: Language) -> int:
    at = bisect_left(words, time, key=middle)
    for n in (at, at - 1, at + 1, at - 2, at + 2):
        # From the last word's middle, since its end is often timed into the pause after it.
        is_near = (
            0 < n < len(words) and middle(words[n - 1]) - SLACK <= time <= words[n].start + SLACK
        )
        if is_near and starts_sentence(words, n, language):
            return n
    # So that a story's words, taken alone, get the speakers that they have in the whole.
    if 0 < at <= 2 and time <= words[0].start + SLACK:
        return 0
    return len(words) if at >= len(words) - 2 and time >= middle(words[-1]) - SLACK else at
