"""All that a system may use: a batch of acoustic outputs, and what is known of the language."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from transcription.languages import Language
from transcription.languages.base import bare_words
from transcription.lm.glossary import Glossary, Name
from transcription.lm.mixture import Component, Mixture, mix
from transcription.lm.model import LanguageModel
from transcription.lm.names.gathering import Archive
from transcription.lm.weights import Weights
from transcription.phonetics.confusion import Confusions
from transcription.recognisers.base import Recogniser
from transcription.recognisers.language_scorer import LanguageScorer
from transcription.recognisers.output import (
    AcousticOutput,
    Candidate,
    NBest,
    best_path,
    texts_of,
    words_of,
)
from transcription.words import Hypothesis, Word

# Added to a search's score for each word of the glossary.
NAME_BOOST = 3


@dataclass(frozen=True)
class Knowledge:
    language: Language
    weights: Weights
    generic: LanguageModel | None = None
    domain: LanguageModel | None = None
    glossary: Glossary | None = None
    # Where stories start among some words. Without a segmenter, each batch is one story.
    story_starts: Callable[[Hypothesis], Sequence[int]] = lambda words: [0]
    archive: Archive = field(default_factory=Archive)

    @property
    def models(self) -> list[LanguageModel]:
        return [model for model in (self.generic, self.domain) if model]

    def only(self, model: LanguageModel) -> Mixture:
        """Return a mixture of one model alone."""
        return Mixture(self.language, (Component(model, 1),))

    def with_names(self, names: Sequence[Name]) -> Knowledge:
        """Return the same knowledge with more names in its glossary."""
        if not names:
            return self
        listed = self.glossary.names if self.glossary else []
        more = replace(self, glossary=Glossary([*listed, *names], self.language))
        # Mixing the models again would be slow, and give the same.
        vars(more)["mixture"] = self.mixture
        return more

    def written(self, word: str, before: str = "", after: str = "") -> str:
        """Give a lower-case word its capitals, from the texts, the glossary or the dictionary."""
        if not word.islower():
            return word
        for model in reversed(self.models):
            if model.facts.get("has_capitals") and (
                seen := model.capitals.written(word, before, after)
            ):
                return seen
        if self.glossary and (listed := self.glossary.capitalised(word)):
            return listed
        return self.language.capitalised(word)

    @cached_property
    def mixture(self) -> Mixture:
        return mix(self.language, self.generic, self.domain)

    @cached_property
    def scorer(self) -> LanguageScorer:
        return LanguageScorer(self.mixture, self.weights, self.glossary)

    @cached_property
    def confusions(self) -> Confusions:
        return Confusions(self.weights.confusions)


@dataclass(frozen=True)
class Evidence:
    """Searches are remembered, also in copies that `dataclasses.replace` makes."""

    outputs: Sequence[AcousticOutput]
    recogniser: Recogniser
    knowledge: Knowledge
    # The words that were chosen before this batch, in the main language.
    earlier: Sequence[Word] = ()
    _found: dict[object, list[list[NBest]]] = field(default_factory=dict)

    def search(self, mixture: Mixture) -> list[list[NBest]]:
        """Decode with a language model. Return the n-best list of each utterance of each output."""
        weights = self.knowledge.weights
        key = mixture, weights.search_model, weights.search_bonus
        if key not in self._found:
            self._found[key] = self.recogniser.search(self.outputs, mixture, weights)
        if not (glossary := self.knowledge.glossary):
            return self._found[key]
        return [[_boosted(nbest, glossary) for nbest in found] for found in self._found[key]]

    def searches(self) -> list[tuple[list[NBest], ...]]:
        """Return, for each output, what each language model finds alone, the domain model first."""
        alone = [self.search(self.knowledge.only(m)) for m in reversed(self.knowledge.models)]
        return [tuple(found[n] for found in alone) for n in range(len(self.outputs))]

    def alternatives_to(self, chosen: Sequence[Hypothesis]) -> Hypothesis:
        """Return the close words that were not chosen, on the recording's clock."""
        alternatives = []
        for n, output in enumerate(self.outputs):
            paths = [
                *output.close_paths(),
                *(best_path(f[n]) for f in self._found.values()),
            ]
            seen = {tuple(bare_words(word.text)) for word in chosen[n]}
            for word in (word for path in paths for word in words_of(path)):
                if (bare := tuple(bare_words(word.text))) not in seen:
                    seen.add(bare)
                    alternatives += output.timeline.place([word])
        return alternatives

    def part(self, outputs: slice) -> Evidence:
        """Return the evidence for some of the outputs, with the searches made so far."""
        found = {key: lists[outputs] for key, lists in self._found.items()}
        return replace(self, outputs=self.outputs[outputs], _found=found)


def _boosted(nbest: NBest, glossary: Glossary) -> NBest:
    boosted = (
        Candidate(c.path, c.score + NAME_BOOST * glossary.count_in(texts_of(c.path))) for c in nbest
    )
    return sorted(boosted, key=lambda candidate: -candidate.score)
