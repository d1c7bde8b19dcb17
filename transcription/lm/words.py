"""Models of whole words, for rescoring."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, ROOT, UNKNOWN, NGrams

START, STOP = "<s>", "</s>"
# The two words before the next one.
Context = tuple[str, ...]


class WordModel(ABC):
    @property
    @abstractmethod
    def vocabulary(self) -> Collection[str]: ...

    @abstractmethod
    def score(self, word: str, context: Context) -> float | None:
        """The word's log-probability, or None if the model does not know it."""

    def between(self, before: str, after: str) -> list[str]:
        """The words that the text has between these two."""
        return []


class WordNGrams(WordModel):
    def __init__(self, words: Sequence[str], ngrams: NGrams) -> None:
        self.words = words
        self.ngrams = ngrams
        self._numbers = dict(zip(words, range(FIRST_TOKEN, FIRST_TOKEN + len(words)), strict=True))
        self._numbers |= {START: BEGIN, STOP: END}

    @property
    def vocabulary(self) -> Collection[str]:
        return self.words

    def score(self, word: str, context: Context) -> float | None:
        if word not in self._numbers:
            return None
        node = ROOT
        for earlier in context:
            _, node = self.ngrams.step(node, self._numbers.get(earlier, UNKNOWN))
        return self.ngrams.step(node, self._numbers[word])[0]

    def unigrams(self) -> NDArray[np.float32]:
        """The probability of each of `words`."""
        return np.exp(self.ngrams.probability[1 + FIRST_TOKEN :][: len(self.words)])

    def save(self, folder: Path) -> None:
        self.ngrams.save(folder)
        (folder / "words.txt").write_text("\n".join(self.words), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "WordNGrams":
        return cls((folder / "words.txt").read_text("utf-8").split("\n"), NGrams.load(folder))
