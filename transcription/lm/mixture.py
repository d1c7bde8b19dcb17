"""Linear mixtures of language models."""

from dataclasses import dataclass
from functools import cached_property
from math import exp, inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from transcription.languages import Language
from transcription.lm.builtin import builtin_model
from transcription.lm.model import LanguageModel
from transcription.lm.training import in_context

# Held-out text is more like the rest of its corpus than any broadcast is, so EM is over-sure.
LEAST_SHARE = 0.15
# A small text gets less weight: at this many words, half the usual.
HALF_WEIGHT_WORDS = 20_000
# Log-probability of a letter, where there is no model to learn spelling from.
LETTER = -2.5
BUILTIN_SHARE = 0.4


class Component(NamedTuple):
    model: LanguageModel
    share: float


@dataclass(frozen=True)
class Mixture:
    language: Language
    # The shares add up to one.
    parts: tuple[Component, ...]
    # Whether the built-in model stands behind the parts in rescoring.
    is_backed: bool = False

    @cached_property
    def size_weight(self) -> float:
        """Return a weight from 0 to 1 that is lower for little text.

        A model of a few pages would otherwise pull every word towards its own.
        """
        return _size_weight(sum(model.text_size for model, _ in self.parts)) if self.parts else 1

    @cached_property
    def rescoring_weight(self) -> float:
        """Return `size_weight`, unless the built-in model has taken what a small text lacks."""
        return 1 if self.is_backed and builtin_model(self.language) else self.size_weight

    @cached_property
    def with_builtin(self) -> list[Component]:
        """Return the parts, with a share for the built-in model if it stands behind them.

        Few newsrooms have as much text as it was made of, and it bounds the harm of a bad one.
        """
        builtin = builtin_model(self.language)
        if not builtin or not self.is_backed:
            return list(self.parts)
        own = (1 - BUILTIN_SHARE) * self.size_weight
        shares = {model: share * own for model, share in self.parts}
        shares |= {builtin: shares.get(builtin, 0) + 1 - own}
        return [Component(model, share) for model, share in shares.items()]

    def spelling_score(self, word: str) -> float:
        """Return the log-probability of a word's letters."""
        if not self.parts:
            return LETTER * len(word)
        return self.parts[0].model.spelling.score(word)


def mix(language: Language, generic: LanguageModel | None, domain: LanguageModel | None) -> Mixture:
    """Mix whichever of the generic and the domain model are given."""
    if not (generic and domain):
        parts = tuple(Component(model, 1) for model in (generic, domain) if model)
        return Mixture(language, parts, is_backed=bool(parts))
    share = domain_share(generic, domain)
    parts = Component(generic, 1 - share), Component(domain, share)
    return Mixture(language, parts, is_backed=True)


def domain_share(generic: LanguageModel, domain: LanguageModel) -> float:
    """Return the domain model's share that best predicts text held out from it."""
    held_out = domain.held_out
    contexts = in_context(word for word, _ in held_out)
    scores = [
        (generic.words.score(word, context), own)
        for (word, context), (_, own) in zip(contexts, held_out, strict=True)
    ]
    rows = [[0 if s is None else exp(s) for s in pair] for pair in scores if pair != (None, None)]
    share = expectation_maximisation(np.array(rows))[1] if rows else 0.5
    return float(np.clip(share * _size_weight(domain.text_size), LEAST_SHARE, 1 - LEAST_SHARE))


def _size_weight(words: float) -> float:
    return 1 if words == inf else words / (words + HALF_WEIGHT_WORDS)


def expectation_maximisation(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """Fit mixture weights by maximum likelihood. A row is one word, and a column one model."""
    shares = np.full(probabilities.shape[1], 1 / probabilities.shape[1])
    for _ in range(50):
        weighted = probabilities * shares
        shares = (weighted / weighted.sum(1, keepdims=True)).mean(0)
    return shares
