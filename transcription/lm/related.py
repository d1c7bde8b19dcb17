"""Find a corpus's articles that are nearest to a story, by the cosine of TF-IDF vectors."""

from collections.abc import Iterable

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import norm

from transcription.languages.base import bare_words
from transcription.lm.corpus import Corpus

NEAREST = 10
LEAST_SIMILARITY = 0.08


class RelatedArticles:
    def __init__(self, corpus: Corpus) -> None:
        self._terms: dict[str, int] = {}
        firsts = ((bare_words(form) or [""])[0] for form in corpus.forms)
        term = np.array([self._terms.setdefault(word, len(self._terms)) for word in firsts])
        ones = np.ones(len(corpus.stream), np.float32)
        counts = sparse.csr_array((ones, term[corpus.stream], corpus.articles.copy()))
        counts.sum_duplicates()
        self._rarity = np.log((counts.shape[0] + 1) / np.bincount(counts.indices))
        counts.data = np.log1p(counts.data) * self._rarity[counts.indices]
        self._vectors = counts.multiply(1 / norm(counts, axis=1)[:, None]).tocsr()

    def nearest(self, words: Iterable[str]) -> list[int]:
        """Return the numbers of the articles that are most like these words, best first."""
        known = np.array([self._terms[word] for word in words if word in self._terms], np.int64)
        query = np.log1p(np.bincount(known, minlength=len(self._terms))) * self._rarity
        similarity = self._vectors @ query / (np.linalg.norm(query) or 1)
        best = np.argsort(-similarity)[:NEAREST]
        return list(best[similarity[best] > LEAST_SIMILARITY].tolist())
