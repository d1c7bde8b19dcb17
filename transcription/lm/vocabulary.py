"""Choose the words that a model keeps."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from transcription.languages.base import bare_words
from transcription.lm.corpus import Corpus

MOST_WORDS = 300_000
HALF_LIFE_DAYS = 730
LEAST_WEIGHT = 0.1


def word_shares(corpus: Corpus) -> dict[str, float]:
    """Return each word's share of the text, with less weight for older articles."""
    ages = np.where(corpus.days > 0, corpus.days.max() - corpus.days, 0)
    weights = np.maximum(0.5 ** (ages / HALF_LIFE_DAYS), LEAST_WEIGHT)
    totals = np.bincount(corpus.stream, np.repeat(weights, np.diff(corpus.articles)))
    shares: dict[str, float] = {}
    for form, share in zip(corpus.forms, (totals / totals.sum()).tolist(), strict=True):
        for word in bare_words(form):
            shares[word] = shares.get(word, 0) + share
    return shares


def rank_words(corpora: Iterable[tuple[Mapping[str, float], float]]) -> list[str]:
    """Return the words of several weighted corpora, the most useful first."""
    mixed: dict[str, float] = {}
    for shares, weight in corpora:
        for word, share in shares.items():
            mixed[word] = mixed.get(word, 0) + weight * share
    return sorted(mixed, key=mixed.__getitem__, reverse=True)


def oov_curve(ranked: Sequence[str], text: Sequence[str]) -> list[tuple[int, float]]:
    """Return (vocabulary size, out-of-vocabulary rate of `text`) for growing vocabularies."""
    counts = Counter(text)
    covered = np.cumsum([counts[word] for word in ranked])
    sizes = np.unique(np.geomspace(min(100, len(ranked)), len(ranked), 30).round().astype(int))
    return [(int(size), float(1 - covered[size - 1] / len(text))) for size in sizes]
