"""A language model is a folder: a corpus, a model of its words, and what is derived from them."""

import hashlib
import json
from functools import cached_property
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from transcription.languages import Language
from transcription.lm.capitals import Capitals
from transcription.lm.compounds import CompoundModel
from transcription.lm.corpus import Corpus
from transcription.lm.kneser_ney import estimate
from transcription.lm.ngrams import BEGIN, END, FIRST_TOKEN, NGrams
from transcription.lm.spelling import Spelling
from transcription.lm.words import WordModel, WordNGrams
from transcription.phonetics.index import Entry, SoundIndex
from transcription.runtime.cache import built_once

if TYPE_CHECKING:
    from transcription.lm.related import RelatedArticles
    from transcription.recognisers.ctc.vocabulary import Vocabulary

# A token model takes 20 bytes for each n-gram, and has about three for each word of text.
MOST_WORDS_FOR_TOKENS = 10_000_000


class ScoredWord(NamedTuple):
    word: str
    # Its log-probability, or None if the model does not know it.
    score: float | None


class LanguageModel:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._token_models: dict[Vocabulary, NGrams] = {}
        self._sounds: SoundIndex | None = None
        self._compounds: CompoundModel | None = None

    @cached_property
    def facts(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "facts.json").read_text()))

    @property
    def text_size(self) -> float:
        """Return the text's length in words, or infinity for a model that came without text."""
        return float(self.facts["words"]) if self.facts["is_text"] else inf

    @cached_property
    def held_out(self) -> list[ScoredWord]:
        """Return the words of some articles, with their scores under a model of the others."""
        path = self.folder / "held-out.json"
        return list(map(ScoredWord._make, json.loads(path.read_text()))) if path.exists() else []

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.load(self.folder)

    @cached_property
    def words(self) -> WordModel:
        return WordNGrams.load(self.folder / "words")

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(self.words.vocabulary, self.folder / "spelling")

    @cached_property
    def capitals(self) -> Capitals:
        return Capitals(self.corpus)

    @cached_property
    def related(self) -> RelatedArticles:
        """Return the index that finds the articles nearest to a story."""
        from transcription.lm.related import RelatedArticles

        return RelatedArticles(self.corpus)

    def sounds(self, language: Language) -> SoundIndex:
        """Return the vocabulary, indexed by spelling and sound."""
        if self._sounds is None:
            self._sounds = SoundIndex(_entries(self.words, language, self.folder / "sounds"))
        return self._sounds

    def compounds(self, language: Language) -> CompoundModel:
        """Return the model that rejoins this text's compounds."""
        if self._compounds is None:
            from simplemma import is_known

            self._compounds = CompoundModel(self.corpus, lambda word: is_known(word, language.code))
        return self._compounds

    def tokens(self, vocabulary: Vocabulary) -> NGrams:
        """Return a model over an acoustic model's tokens, for the beam search.

        It can spell any word.
        """
        if vocabulary not in self._token_models:
            name = hashlib.sha256(repr(vocabulary.tokens).encode()).hexdigest()[:16]
            folder = built_once(
                self.folder / f"tokens-{name}",
                lambda draft: _token_model(self.corpus, vocabulary).save(draft),
            )
            self._token_models[vocabulary] = NGrams.load(folder)
        return self._token_models[vocabulary]


def _entries(model: WordModel, language: Language, folder: Path) -> list[Entry]:
    def build(draft: Path) -> None:
        phones = "\n".join(map(language.pronounce, model.vocabulary))
        (draft / "phones.txt").write_text(phones, "utf-8")

    phones = (built_once(folder, build) / "phones.txt").read_text("utf-8").split("\n")
    return list(map(Entry, model.vocabulary, model.vocabulary, phones, strict=True))


def _token_model(corpus: Corpus, vocabulary: Vocabulary) -> NGrams:
    if len(corpus.stream) > MOST_WORDS_FOR_TOKENS:
        newest = np.argsort(corpus.days, kind="stable")[::-1]
        sizes = np.diff(corpus.articles)[newest].cumsum()
        corpus = corpus.select(newest[: 1 + np.searchsorted(sizes, MOST_WORDS_FOR_TOKENS)])
    spellings = [[FIRST_TOKEN + t for t in vocabulary.encode(form)] for form in corpus.forms]
    # One running text, because a search starts and stops at pauses, not at full stops.
    stream = np.concatenate([[BEGIN], corpus.spell(spellings), [END]], dtype=np.int32)
    return estimate(stream, FIRST_TOKEN + vocabulary.blank, vocabulary.ngram_order)
