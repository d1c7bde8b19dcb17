"""How a corpus writes each word: "US" after "the", and "us" after "with"."""

from collections import defaultdict

import numpy as np

from transcription.lm.corpus import MARKS, STOP_MARKS, Corpus


class Capitals:
    def __init__(self, corpus: Corpus) -> None:
        self._written, spelling = _numbered([form.strip(MARKS) for form in corpus.forms])
        lower, word = _numbered([form.strip(MARKS).lower() for form in corpus.forms])
        self._numbers = {text: number for number, text in enumerate(lower)}
        # A sentence's first word says nothing about its capitals.
        ends = np.array([form.endswith(STOP_MARKS) for form in corpus.forms])
        inner = 1 + np.flatnonzero(~ends[corpus.stream[:-2]])
        own = spelling[corpus.stream[inner]]
        self._counts = np.bincount(own, minlength=len(self._written))
        self._pairs = [
            np.sort(own * len(lower) + word[corpus.stream[inner + side]]) for side in (-1, 1)
        ]
        self._options: dict[str, list[int]] = defaultdict(list)
        for number in np.flatnonzero(self._counts).tolist():
            self._options[self._written[number].lower()].append(number)

    def written(self, word: str, before: str = "", after: str = "") -> str | None:
        """Return a word with the capitals that it has beside these words, or None if unseen."""
        options = self._options.get(word, [])
        if len(options) < 2:
            return self._written[options[0]] if options else None
        total = self._counts[options].sum()

        def support(option: int) -> float:
            votes = float(self._counts[option] / total)
            for pairs, neighbour in zip(self._pairs, (before, after), strict=True):
                if neighbour in self._numbers:
                    keys = np.array(options) * len(self._numbers) + self._numbers[neighbour]
                    seen = np.searchsorted(pairs, keys + 1) - np.searchsorted(pairs, keys)
                    votes += 2 * seen[options.index(option)] / (seen.sum() + 1)
            return votes

        return self._written[max(options, key=support)]


def _numbered(texts: list[str]) -> tuple[list[str], np.ndarray]:
    numbers = {text: number for number, text in enumerate(dict.fromkeys(texts))}
    return list(numbers), np.array([numbers[text] for text in texts], np.int64)
