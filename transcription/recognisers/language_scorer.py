"""Score words in context with the word models, on the same scale as the acoustic scores."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import exp, log
from typing import NamedTuple

from transcription.lm.glossary import Glossary
from transcription.lm.mixture import Mixture
from transcription.lm.recent import RecentWords
from transcription.lm.weights import Weights
from transcription.lm.words import START, STOP, Context, WordModel
from transcription.recognisers.output import WordPath, acoustic_score, texts_of

# Whatever a model's vocabulary, every word also gets these shares: of its frequency in the
# language at large, and of its spelling's probability. That makes any two models comparable.
FREQUENCY_SHARE = 0.1
SPELLING_SHARE = 0.02
NEXT_PART_OF_NAME = 0.3
UNKNOWN_NAME = 1e-6
# A recogniser is not trusted to know how rare a word is below this frequency.
LEAST_PRIOR = 1e-6
START_CONTEXT: Context = (START,)


class WeightedModel(NamedTuple):
    words: WordModel
    share: float


@dataclass
class LanguageScorer:
    mixture: Mixture
    weights: Weights
    glossary: Glossary | None = None
    found_names: Collection[str] = ()
    # A recogniser's capital says that a word is a name, which no text can be expected to have.
    allows_unknown_names: bool = True
    topic: WeightedModel | None = None
    recent: RecentWords | None = None

    def __post_init__(self) -> None:
        self._step = lru_cache(30_000)(self._scored)
        self._probability = lru_cache(30_000)(self._mixed)

    def with_topic(self, words: WordModel, share: float) -> LanguageScorer:
        return replace(self, topic=WeightedModel(words, share))

    def with_recent(self, recent: RecentWords) -> LanguageScorer:
        """Return a scorer for one chunk. It shares the probabilities that this one remembers."""
        scorer = copy(self)
        scorer.recent, scorer._step = recent, lru_cache(30_000)(scorer._scored)
        return scorer

    def score(self, texts: Iterable[str], context: Context) -> tuple[float, Context]:
        """Return the weighted score of words after a context, and the context that they leave."""
        total = 0.0
        for text in texts:
            score, context = self._step(text, context)
            total += score
        return total, context

    def compare(
        self, paths: Sequence[WordPath], before: Sequence[str], after: Sequence[str]
    ) -> list[float]:
        """Return the acoustic and language score of each path, between the words around it."""
        _, context = self.score(before[-2:], START_CONTEXT)
        return [
            acoustic_score(path) + self.score([*texts_of(path), *after[:2]], context)[0]
            for path in paths
        ]

    def unigram_probability(self, word: str) -> float:
        return self._probability(word, ())

    def word_probabilities(self, word: str, context: Context) -> tuple[float, float]:
        """Return the word's probability within the sentence, and as the start of a new one."""
        new_sentence = self._probability(STOP, context) * self._probability(word, START_CONTEXT)
        return self._probability(word, context), new_sentence

    @cached_property
    def _models(self) -> list[WeightedModel]:
        rest = 1 - self.topic.share if self.topic else 1
        models = [
            WeightedModel(model.words, share * rest) for model, share in self.mixture.with_builtin
        ]
        return [*models, self.topic] if self.topic else models

    def _scored(self, text: str, context: Context) -> tuple[float, Context]:
        total, least = 0.0, UNKNOWN_NAME if self.allows_unknown_names and text[:1].isupper() else 0
        for word in self.mixture.language.spoken_words(text):
            # Sentence ends are not heard, so one may lie before any word.
            within_sentence, new_sentence = self.word_probabilities(word, context)
            probability = within_sentence + new_sentence + least
            if self.recent:
                probability = self.recent.adapted(probability, word, context)
            odds = log(probability) - self.weights.prior * log(self._prior(word))
            total += self.weights.word_model * odds + self.weights.word_bonus
            context = (context[-1] if within_sentence >= new_sentence else START, word)
        return total * self.mixture.rescoring_weight, context

    def _prior(self, word: str) -> float:
        """Return how much a recogniser that knows the language expects a word by itself."""
        frequencies = self.mixture.language.frequencies
        usual = frequencies.get(word, 0) if frequencies else self.unigram_probability(word)
        return max(usual, LEAST_PRIOR)

    def _mixed(self, word: str, context: Context) -> float:
        total = FREQUENCY_SHARE * self.mixture.language.frequencies.get(word, 0)
        total += SPELLING_SHARE * exp(max(self.mixture.spelling_score(word), -200))
        for model, share in self._models:
            if (score := model.score(word, context)) is not None:
                total += share * exp(score)
        # Were only the bare name favoured, it would drive out "Volvo's".
        if self.glossary and (name := self.glossary.uninflected(word)) in self.glossary.words:
            weight = self.glossary.weight(name)
            if name in self.found_names:
                total += weight * exp(self.weights.found_name)
            elif name in self.glossary.distinct_words:
                total += weight * exp(self.weights.name)
            if context and (context[-1], name) in self.glossary.pairs:
                total += weight * NEXT_PART_OF_NAME
        return total
