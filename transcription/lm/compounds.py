"""Rejoin compounds that a recogniser wrote apart, with a hidden-event n-gram model.

The text's own compounds are split into parts, with an event between them that
says "join" or "dash". Decoding finds the likeliest events between the recognised words.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt

import numpy as np

from transcription.languages.base import bare_words
from transcription.lm.corpus import STOP_MARKS, Corpus
from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, UNKNOWN

SPACE, JOIN, DASH = " ", "", "-"
_EVENTS = {JOIN: FIRST_TOKEN, DASH: FIRST_TOKEN + 1}
ORDER = 4
SHORTEST_PART = 3
# The text lacks most compounds, so a dictionary counts too.
LISTED_BONUS, UNLISTED_COST = 6.0, 1.0


class CompoundModel:
    def __init__(self, corpus: Corpus, is_listed: Callable[[str], bool]) -> None:
        self._is_listed = cache(is_listed)
        self._counts: Counter[str] = Counter()
        for form, count in zip(corpus.forms, np.bincount(corpus.stream).tolist(), strict=True):
            self._counts.update(dict.fromkeys(bare_words(form), count))
        self._numbers: dict[str, int] = {}
        stream = np.roll(corpus.spell([self._spelling(form) for form in corpus.forms]), 1)
        self._ngrams = estimate(stream, FIRST_TOKEN + len(_EVENTS) + len(self._numbers), ORDER)

    def separators(self, words: Sequence[str], join_penalty: float = 0) -> list[str]:
        """Choose a space, a join or a dash between each two bare words.

        `join_penalty` is the cost of anything but a space.
        """
        paths: dict[int, tuple[float, tuple[str, ...]]] = {1 + BEGIN: (0, ())}
        for index, word in enumerate(words):
            options = {SPACE: 0.0}
            if index:
                is_listed = self._is_listed(words[index - 1] + word)
                options[JOIN] = (LISTED_BONUS if is_listed else -UNLISTED_COST) - join_penalty
                options[DASH] = -join_penalty
            longer: dict[int, tuple[float, tuple[str, ...]]] = {}
            for node, (score, chosen) in paths.items():
                for separator, bonus in options.items():
                    event, state = (0.0, node)
                    if separator != SPACE:
                        event, state = self._ngrams.step(node, _EVENTS[separator])
                    own, state = self._ngrams.step(state, self._numbers.get(word, UNKNOWN))
                    path = score + bonus + event + own, (*chosen, separator)
                    longer[state] = max(longer.get(state, path), path)
            paths = longer
        return list(max(paths.values())[1][1:])

    def _spelling(self, form: str) -> list[int]:
        tokens = []
        for word in bare_words(form):
            for index, part in enumerate(self._parts(word)):
                number = FIRST_TOKEN + len(_EVENTS) + len(self._numbers)
                tokens += [_EVENTS[JOIN if index else DASH], self._numbers.setdefault(part, number)]
        return tokens[1:] + ([END, BEGIN] if form.endswith(STOP_MARKS) else [])

    def _parts(self, word: str) -> list[str]:
        """Split where both halves are words, and commoner together than the whole is."""

        def frequency(part: str) -> float:
            # Many short words are also case endings, so those must be seen alone often.
            is_word = self._is_listed(part) and (len(part) > 3 or self._counts[part] > 5)
            return self._counts[part] + 1 if is_word else 0

        cuts = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
        worth, cut = max(
            ((sqrt(frequency(word[:cut]) * frequency(word[cut:])), cut) for cut in cuts),
            default=(0, 0),
        )
        if worth <= self._counts[word] / 4:
            return [word]
        return self._parts(word[:cut]) + self._parts(word[cut:])
