"""Passages that a corpus shares with other texts, such as references that it must not learn."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.articles import Article
from transcription.lm.corpus import Corpus

# This many words in a row are seldom the same by chance.
RUN = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Runs(NamedTuple):
    # One for each run of RUN words.
    hashes: np.ndarray
    # For each word, its place in the stream. The parts of a hyphenated word share one.
    places: np.ndarray


def runs_in(text: str, language: Language) -> np.ndarray:
    """Hash each run of words in a text, as the words are said."""
    return runs_of(Corpus.from_articles([Article(text)], language)).hashes


def runs_of(corpus: Corpus) -> Runs:
    """Hash each run of words in a corpus."""
    numbers: dict[str, int] = {}
    spellings = [
        [numbers.setdefault(w, len(numbers)) for w in bare_words(form)] for form in corpus.forms
    ]
    if not len(corpus.stream):
        return Runs(np.zeros(0, np.uint64), np.zeros(0, np.int32))
    digests = b"".join(blake2b(word.encode(), digest_size=8).digest() for word in numbers)
    words = np.frombuffer(digests, np.uint64)[corpus.spell(spellings)]
    hashes = np.zeros(max(len(words) - RUN + 1, 0), np.uint64)
    for shift in range(RUN):
        hashes *= _MIXER
        hashes += words[shift : shift + len(hashes)]
    lengths = np.array([len(own) for own in spellings], np.int32)[corpus.stream]
    return Runs(hashes, np.repeat(np.arange(len(lengths), dtype=np.int32), lengths))


def shares_within(corpus: Corpus, texts: Iterable[str], language: Language) -> list[float]:
    """Return, for each text, the share of its runs of words that the corpus has too."""
    own = [runs_in(text, language) for text in texts]
    if not own:
        return []
    known = runs_of(corpus).hashes
    shared = known[_among(known, np.concatenate(own))]
    return [float(_among(runs, shared).mean()) if len(runs) else 0 for runs in own]


def without(corpus: Corpus, texts: Iterable[str], language: Language) -> Corpus:
    """Cut from the corpus every run of words that one of the texts has."""
    if not (unwanted := [runs_in(text, language) for text in texts]):
        return corpus
    hashes, places = runs_of(corpus)
    starts = np.flatnonzero(_among(hashes, np.concatenate(unwanted)))
    if not len(starts):
        return corpus
    is_kept = np.ones(len(corpus.stream), bool)
    is_kept[places[starts[:, None] + np.arange(RUN)]] = False
    edges = np.concatenate([[0], np.cumsum(is_kept)])[corpus.articles]
    rest = Corpus(corpus.forms, corpus.stream[is_kept], edges, corpus.days)
    remaining = np.flatnonzero(np.diff(edges))
    return rest.select(remaining) if len(remaining) else Corpus.from_articles([], language)


def _among(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    known = np.unique(known)
    if not len(known):
        return np.zeros(len(values), bool)
    return np.asarray(known[np.searchsorted(known[:-1], values)] == values)
