"""Models of whole words, for rescoring."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path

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
        """Return the word's log-probability, or None if the model does not know it."""

    def following(self, context: Context) -> list[str]:
        """Return the words that the text has after exactly these, if the model can list them."""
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

    def following(self, context: Context) -> list[str]:
        node = ROOT
        for word in context:
            parent = node
            _, node = self.ngrams.step(parent, self._numbers.get(word, UNKNOWN))
            if node < self.ngrams.first_child[parent]:
                return []
        tokens = self.ngrams.token[slice(*self.ngrams.first_child[node : node + 2])].tolist()
        return [self.words[token - FIRST_TOKEN] for token in tokens if token >= FIRST_TOKEN]

    def save(self, folder: Path) -> None:
        self.ngrams.save(folder)
        (folder / "words.txt").write_text("\n".join(self.words), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> WordNGrams:
        return cls((folder / "words.txt").read_text("utf-8").split("\n"), NGrams.load(folder))
