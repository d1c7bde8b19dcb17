"""Normalised text as numbers. Every model is derived from it, a word type at a time."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.articles import Article
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, mapped
from transcription.lm.words import WordModel

# Normalising spells abbreviations out, so in a corpus these always end a sentence.
STOP_MARKS = (".", "?", "!")
# All that a form may have around its word.
MARKS = "¿¡.?!,"
IMITATED_WORDS = 300_000


@dataclass(frozen=True)
class Corpus:
    # Words as they are said, with their capitals and the punctuation around them.
    forms: list[str]
    stream: NDArray[np.int32]
    # Where in the stream each article starts, and where the last one ends.
    articles: NDArray[np.int64]
    # Each article's date as an ordinal, or 0.
    days: NDArray[np.int32]

    @classmethod
    def from_articles(cls, articles: Iterable[Article], language: Language) -> Corpus:
        """Normalise articles into a corpus. Each paragraph ends a sentence."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        stream, edges, days = array("i"), [0], []
        for article in articles:
            for paragraph in _paragraphs(article.text):
                if forms := language.normalise(paragraph):
                    if not forms[-1].endswith(STOP_MARKS):
                        forms[-1] = forms[-1].rstrip(",") + "."
                    stream.extend(map(numbers.__getitem__, forms))
            if len(stream) > edges[-1]:
                edges.append(len(stream))
                days.append(article.day.toordinal() if article.day else 0)
        arrays = np.array(stream, np.int32), np.array(edges), np.array(days, np.int32)
        return cls(list(numbers), *arrays)

    @classmethod
    def imitating(cls, model: WordModel) -> Corpus:
        """Make a corpus for a model without text: its words, drawn by their probabilities."""
        words = list(model.vocabulary)
        shares = np.exp([model.score(word, ()) or -99 for word in words])
        repeats = np.ceil(shares / shares.sum() * IMITATED_WORDS).astype(np.int64)
        stream = np.random.default_rng(0).permutation(np.repeat(np.arange(len(words)), repeats))
        return cls(
            words, stream.astype(np.int32), np.array([0, len(stream)]), np.zeros(1, np.int32)
        )

    def select(self, articles: Iterable[int]) -> Corpus:
        """Return a corpus of only these articles."""
        chosen = list(articles)
        parts = [self.stream[self.articles[n] : self.articles[n + 1]] for n in chosen]
        used, stream = np.unique(np.concatenate(parts), return_inverse=True)
        edges = np.cumsum([0, *map(len, parts)])
        forms = [self.forms[number] for number in used]
        return Corpus(forms, stream.astype(np.int32), edges, self.days[chosen])

    def spell(self, spellings: Sequence[Sequence[int]]) -> NDArray[np.int32]:
        """Return the stream with each form replaced by its entry in `spellings`."""
        lengths = np.array([len(spelling) for spelling in spellings], np.int32)
        table = np.fromiter(chain.from_iterable(spellings), np.int32)
        repeats = lengths[self.stream]
        shifts = np.cumsum(lengths, dtype=np.int32)[self.stream]
        shifts -= np.cumsum(repeats, dtype=np.int32)
        places = np.repeat(shifts, repeats)
        places += np.arange(len(places), dtype=np.int32)
        return table[places]

    def sentences(self) -> tuple[list[str], NDArray[np.int32]]:
        """Return the bare words, and the sentences as word numbers between BEGIN and END."""
        numbers: dict[str, int] = defaultdict(count(FIRST_TOKEN).__next__)
        spellings = [
            [numbers[word] for word in bare_words(form)]
            + ([END, BEGIN] if form.endswith(STOP_MARKS) else [])
            for form in self.forms
        ]
        return list(numbers), np.roll(self.spell(spellings), 1)

    def save(self, folder: Path) -> None:
        (folder / "forms.txt").write_text("\n".join(self.forms), "utf-8")
        np.save(folder / "stream.npy", self.stream)
        np.save(folder / "articles.npy", self.articles)
        np.save(folder / "days.npy", self.days)

    @classmethod
    def load(cls, folder: Path) -> Corpus:
        forms = (folder / "forms.txt").read_text("utf-8").split("\n")
        return cls(forms, *(mapped(folder / f"{n}.npy") for n in ("stream", "articles", "days")))


def _paragraphs(text: str) -> list[str]:
    """Split text into paragraphs. Among capitals, a line that starts in lower case was wrapped."""
    return (text if text.islower() else re.sub(r"\n(?=[a-z])", " ", text)).splitlines()
