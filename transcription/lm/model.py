"""A language model is a folder: a corpus, a model of its words, and what is derived from them."""

import hashlib
import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from transcription.cache import built_once
from transcription.lm.corpus import Corpus
from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, NGrams
from transcription.lm.words import WordModel, WordNGrams

if TYPE_CHECKING:
    from transcription.recognisers.ctc.vocabulary import Vocabulary

# A token model takes 20 bytes for each n-gram, and has about three for each word of text.
MOST_WORDS_FOR_TOKENS = 10_000_000


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.facts: dict[str, Any] = json.loads((folder / "facts.json").read_text())
        self._token_models: dict[Vocabulary, NGrams] = {}

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.load(self.folder)

    @cached_property
    def words(self) -> WordModel:
        return WordNGrams.load(self.folder / "words")

    def tokens(self, vocabulary: "Vocabulary") -> NGrams:
        """A model of an acoustic model's own tokens, for the beam search. It can spell any word."""
        if vocabulary not in self._token_models:
            name = hashlib.sha256(repr(vocabulary.tokens).encode()).hexdigest()[:16]
            folder = built_once(
                self.folder / f"tokens-{name}",
                lambda draft: _token_model(self.corpus, vocabulary).save(draft),
            )
            self._token_models[vocabulary] = NGrams.load(folder)
        return self._token_models[vocabulary]


def _token_model(corpus: Corpus, vocabulary: "Vocabulary") -> NGrams:
    if len(corpus.stream) > MOST_WORDS_FOR_TOKENS:
        newest = np.argsort(corpus.days, kind="stable")[::-1]
        sizes = np.diff(corpus.articles)[newest].cumsum()
        corpus = corpus.select(newest[: 1 + np.searchsorted(sizes, MOST_WORDS_FOR_TOKENS)])
    spellings = [[FIRST_TOKEN + t for t in vocabulary.encode(form)] for form in corpus.forms]
    # One running text, because a search starts and stops at pauses, not at full stops.
    stream = np.concatenate([[BEGIN], corpus.spell(spellings), [END]], dtype=np.int32)
    return estimate(stream, FIRST_TOKEN + vocabulary.blank, vocabulary.ngram_order)
