"""All that a system may use: a batch of hearings, and what is known about the language."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from transcription.hearing import Hearing, NBest
from transcription.languages import Language
from transcription.lm.mixture import Mixture, domain_share
from transcription.lm.model import LanguageModel
from transcription.recognisers.base import Recogniser
from transcription.systems.weights import Weights


@dataclass(frozen=True)
class Knowledge:
    language: Language
    generic: LanguageModel | None = None
    domain: LanguageModel | None = None
    weights: Weights = field(default_factory=Weights)

    @property
    def models(self) -> list[LanguageModel]:
        return [model for model in (self.generic, self.domain) if model]

    def only(self, model: LanguageModel) -> Mixture:
        return Mixture(self.language, ((model, 1),))

    @cached_property
    def mixture(self) -> Mixture:
        if not (self.generic and self.domain):
            return Mixture(self.language, tuple((model, 1) for model in self.models))
        share = domain_share(self.generic, self.domain)
        return Mixture(self.language, ((self.generic, 1 - share), (self.domain, share)))


@dataclass(frozen=True)
class Evidence:
    hearings: Sequence[Hearing]
    recogniser: Recogniser
    knowledge: Knowledge
    _searches: dict[Mixture, list[list[NBest]]] = field(default_factory=dict)

    def search(self, mixture: Mixture) -> list[list[NBest]]:
        """For each hearing, the n-best list of each of its utterances."""
        if mixture not in self._searches:
            found = self.recogniser.search(self.hearings, mixture, self.knowledge.weights)
            self._searches[mixture] = found
        return self._searches[mixture]

    def searches(self) -> list[tuple[list[NBest], ...]]:
        """For each hearing, what each language model finds alone. The domain model comes first."""
        alone = [self.search(self.knowledge.only(m)) for m in reversed(self.knowledge.models)]
        return list(zip(*alone, strict=True))
