"""The generic model that a language has before anyone gives it text."""

from collections.abc import Collection
from functools import cache, cached_property
from itertools import islice
from math import log
from pathlib import Path
from typing import Any

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.corpus import Corpus
from transcription.lm.model import LanguageModel
from transcription.lm.words import STOP, Context, WordModel
from transcription.runtime.cache import cache_path

MOST_WORDS = 80_000
# A sentence has about this share of ends, which lists of word frequencies leave out.
STOP_SHARE = 0.05


@cache
def builtin_model(language: Language) -> LanguageModel | None:
    return BuiltinModel(language) if language.has_frequencies else None


class BuiltinModel(LanguageModel):
    """CMU Sphinx's trigram model for English; wordfreq's unigrams for other languages."""

    def __init__(self, language: Language) -> None:
        self._language = language
        super().__init__(cache_path("builtin", language.code))

    @cached_property
    def facts(self) -> dict[str, Any]:
        source = "CMU Sphinx trigrams" if self._language.code == "en" else "wordfreq"
        return {"builtin": source, "digest": source, "is_text": False}

    @cached_property
    def words(self) -> WordModel:
        return _Sphinx() if self._language.code == "en" else _Unigrams(self._language)

    @cached_property
    def corpus(self) -> Corpus:
        return Corpus.imitating(self.words)


class _Sphinx(WordModel):
    _LOG_BASE = log(1.0001)
    _UNKNOWN = -(10**8)

    def __init__(self) -> None:
        from pocketsphinx import NGramModel, get_model_path

        self._folder = Path(get_model_path("en-us"))
        self._model = NGramModel.readfile(str(self._folder / "en-us.lm.bin"))

    @cached_property
    def vocabulary(self) -> Collection[str]:
        lines = (self._folder / "cmudict-en-us.dict").read_text("utf-8").splitlines()
        words = (line.partition(" ")[0] for line in lines)
        return [w for w in words if self.score(w, ()) is not None and bare_words(w) == [w]]

    def score(self, word: str, context: Context) -> float | None:
        score = self._model.prob([word, *reversed(context)])
        return float(score * self._LOG_BASE) if score > self._UNKNOWN else None


class _Unigrams(WordModel):
    def __init__(self, language: Language) -> None:
        self._frequencies = language.frequencies

    @cached_property
    def vocabulary(self) -> Collection[str]:
        words = (w for w in self._frequencies if w.isalpha() and bare_words(w) == [w])
        return list(islice(words, MOST_WORDS))

    def score(self, word: str, context: Context) -> float | None:
        frequency = STOP_SHARE if word == STOP else self._frequencies.get(word)
        return log(frequency) if frequency else None
