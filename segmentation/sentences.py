"""Sentences: the only places where a story may start."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.languages.sentence_ends import sentence_starts
from transcription.words import Seconds, Word

# A recogniser can forget its full stops. A longer run of words is cut where one is likeliest.
LONGEST_SENTENCE = 120
SHORTEST_GUESS, LONGEST_GUESS = 5, 18


@dataclass(frozen=True)
class Sentence:
    first_word: int
    words: Sequence[Word]
    pause_before: Seconds
    # Its start was not marked by punctuation.
    is_guessed: bool

    @cached_property
    def bare(self) -> list[str]:
        return bare_words(" ".join(word.text for word in self.words))


def split_sentences(words: Sequence[Word], language: Language) -> list[Sentence]:
    """Split words into sentences. In a long run without punctuation, the ends are guessed.

    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> words = untimed("Dr. Brask left the U.S. on Monday. She is back.")
    >>> [sentence.first_word for sentence in split_sentences(words, get_language("en"))]
    [0, 7]
    """
    if not words:
        return []
    pauses = [0, *(after.start - before.end for before, after in pairwise(words))]
    marked = sentence_starts(words, language)[1:]
    guessed = [
        first + cut
        for first, last in pairwise([0, *marked, len(words)])
        if last - first > LONGEST_SENTENCE
        for cut in _likeliest_cuts(
            _end_odds(words[first:last], language) + 8 * np.array(pauses[first:last])
        )
    ]
    is_guess = set(guessed).__contains__
    spans = pairwise([0, *sorted(marked + guessed), len(words)])
    return [Sentence(a, words[a:b], pauses[a], is_guess(a)) for a, b in spans]


def _end_odds(words: Sequence[Word], language: Language) -> NDArray[np.float64]:
    """Return the built-in language model's log odds that a sentence starts at each word."""
    from transcription.lm.builtin import builtin_model
    from transcription.lm.words import START, STOP

    bare = [(bare_words(word.text) or [""])[0] for word in words]
    # Few sentences end in a function word, which is all that there is to go by without trigrams.
    odds = np.array([0, *(-2.0 * (w in language.stop_words and len(w) < 4) for w in bare[:-1])])
    if model := builtin_model(language):
        score = model.words.score
        for n in range(2, len(bare)):
            context = tuple(bare[n - 2 : n])
            odds[n] += (score(STOP, context) or 0) + (score(bare[n], (START,)) or 0)
            odds[n] -= score(bare[n], context) or 0
    return odds


def _likeliest_cuts(odds: NDArray[np.float64]) -> list[int]:
    """Cut at the best place, and again in each part, until no part is too long."""
    cuts, runs = [], [(0, len(odds))]
    while runs:
        first, last = runs.pop()
        if last - first > LONGEST_GUESS:
            low, high = first + SHORTEST_GUESS, last - SHORTEST_GUESS
            # Near the middle of a very long run, so that equal odds do not take quadratic time.
            low, high = max(low, (low + high) // 2 - 50), min(high, (low + high) // 2 + 50)
            cut = low + int(odds[low : high + 1].argmax())
            cuts.append(cut)
            runs += [(first, cut), (cut, last)]
    return cuts
