"""Naive Bayes, with a weight for each word that is trained by minimum classification error.

After Hazen, Richardson and Margolis (2007).
"""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, softmax

from transcription.languages import Language
from transcription.languages.base import bare_words

MOST_TERMS = 40_000
# Each text is scored by counts from the other folds, or every one would be right already.
FOLDS = 10
STEPS, RATE = 40, 0.03
# How sharply the loss turns from right to wrong.
SLOPE = 2.0


@dataclass(frozen=True)
class TopicModel:
    topics: list[str]
    terms: list[str]
    # For each term, its weighted log likelihood ratio for each topic.
    evidence: np.ndarray

    def topics_of(self, texts: Sequence[str], language: Language) -> list[str]:
        """Return each text's topic, or "" for a text that has none of the model's terms."""
        shares = _shares(term_counts(texts, language, self._numbers))
        best = (shares @ self.evidence).argmax(1)
        return [self.topics[n] if has else "" for n, has in zip(best, shares.sum(1), strict=True)]

    def pack(self) -> bytes:
        """Return the model as bytes, for `unpack`."""
        texts = {name: np.array(getattr(self, name)) for name in ("topics", "terms")}
        np.savez_compressed(
            file := io.BytesIO(), allow_pickle=False, evidence=self.evidence, **texts
        )
        return file.getvalue()

    @classmethod
    def unpack(cls, packed: bytes | memoryview) -> TopicModel:
        with np.load(io.BytesIO(packed)) as file:
            return cls(file["topics"].tolist(), file["terms"].tolist(), file["evidence"])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {term: n for n, term in enumerate(self.terms)}


def learn_topics(
    texts: Sequence[str], labels: Sequence[str], language: Language, steps: int = STEPS
) -> TopicModel:
    """Train a topic classifier on labelled texts. With no `steps`, it is plain naive Bayes.

    >>> from transcription.languages import get_language
    >>> english = get_language("en")
    >>> texts, labels = ["a late goal", "rain and wind"], ["sport", "weather"]
    >>> learn_topics(texts, labels, english).topics_of(["more rain"], english)
    ['weather']
    """
    spread = Counter(term for text in texts for term in set(_terms(text, language)))
    terms = sorted(spread, key=lambda term: (-spread[term], term))[:MOST_TERMS]
    counts = term_counts(texts, language, {term: n for n, term in enumerate(terms)})
    topics, truth = np.unique(labels, return_inverse=True)
    members, folds = np.eye(len(topics))[truth], np.arange(len(texts)) % FOLDS
    totals = counts.T @ members
    held_out = [
        (_shares(counts[own]), ratios(totals - counts[own].T @ members[own]), members[own])
        for fold in range(FOLDS)
        if len(own := np.flatnonzero(folds == fold))
    ]
    weights, pace = np.ones(len(terms)), np.zeros(len(terms))
    for _ in range(steps):
        slope = sum(_gradient(weights, *fold) for fold in held_out)
        pace = 0.9 * pace + 0.1 * np.square(slope)
        weights = (weights - RATE * slope / (np.sqrt(pace) + np.sqrt(pace.mean()) + 1e-12)).clip(0)
        weights /= weights.mean()
    return TopicModel(topics.tolist(), terms, (ratios(totals) * weights[:, None]).astype("f4"))


def term_counts(
    texts: Sequence[str], language: Language, numbers: dict[str, int]
) -> sparse.csr_array:
    """Count the terms of each text, in the columns that `numbers` gives them."""
    own = [[numbers[t] for t in _terms(text, language) if t in numbers] for text in texts]
    rows = np.repeat(np.arange(len(own)), [len(one) for one in own])
    columns = np.array([n for one in own for n in one], np.int64)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(texts), len(numbers)))


def ratios(totals: np.ndarray) -> np.ndarray:
    """Return log P(term given topic) / P(term given any other), smoothed towards a prior."""
    prior = (totals.sum(1, keepdims=True) + 1) / (totals.sum() + len(totals)) * len(totals) * 0.3
    inside, outside = totals + prior, totals.sum(1, keepdims=True) - totals + prior
    return np.log(inside / inside.sum(0)) - np.log(outside / outside.sum(0))


def _gradient(
    weights: np.ndarray, shares: sparse.csr_array, evidence: np.ndarray, members: np.ndarray
) -> np.ndarray:
    """Return the gradient of the loss: how far the best wrong topic is ahead of the right one."""
    scores = shares @ (evidence * weights[:, None])
    competitors = softmax(np.where(members > 0, -np.inf, 5 * SLOPE * scores), 1) - members
    loss = expit(SLOPE * (competitors * scores).sum(1, keepdims=True))
    return (shares.T @ (loss * (1 - loss) * competitors) * evidence).sum(1)


def _shares(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(counts / counts.sum(1).clip(1)[:, None])


def _terms(text: str, language: Language) -> list[str]:
    return [language.stem(word) for word in bare_words(text) if len(word) <= 30]
