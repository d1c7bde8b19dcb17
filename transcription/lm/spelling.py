"""How word-like a string of letters is, so that no word is impossible."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import numpy as np

from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, NGrams
from transcription.runtime.cache import built_once

ORDER = 4


class Spelling:
    def __init__(self, words: Collection[str], folder: Path) -> None:
        def build(draft: Path) -> None:
            stream = np.array([token for word in words for token in (BEGIN, *_tokens(word))])
            estimate(stream, FIRST_TOKEN + 256, ORDER).save(draft)

        self._ngrams = NGrams.load(built_once(folder, build))
        self.score = lru_cache(100_000)(self._score)

    def _score(self, word: str) -> float:
        total, node = 0.0, 1 + BEGIN
        for token in _tokens(word):
            score, node = self._ngrams.step(node, token)
            total += score
        return total


def _tokens(word: str) -> list[int]:
    return [*(FIRST_TOKEN + byte for byte in word.encode()), END]
