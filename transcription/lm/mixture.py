"""Linear mixtures of language models."""

import json
from dataclasses import dataclass
from math import exp

import numpy as np
from numpy.typing import NDArray

from transcription.languages import Language
from transcription.lm.model import LanguageModel
from transcription.lm.training import in_context

# Held-out text is more like the rest of its corpus than any broadcast is, so EM is over-sure.
LEAST_SHARE = 0.15


@dataclass(frozen=True)
class Mixture:
    language: Language
    # Each model with its share. The shares add up to one.
    parts: tuple[tuple[LanguageModel, float], ...]


def domain_share(generic: LanguageModel, domain: LanguageModel) -> float:
    """The domain model's share that best predicts text held out from it."""
    held_out = json.loads((domain.folder / "held-out.json").read_text())
    contexts = in_context(word for word, _ in held_out)
    scores = [
        (generic.words.score(word, context), own)
        for (word, context), (_, own) in zip(contexts, held_out, strict=True)
    ]
    rows = [[0 if s is None else exp(s) for s in pair] for pair in scores if pair != (None, None)]
    share = expectation_maximisation(np.array(rows))[1] if rows else 0
    return float(np.clip(share, LEAST_SHARE, 1 - LEAST_SHARE))


def expectation_maximisation(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mixture weights of greatest likelihood. A row is one word, a column one model."""
    shares = np.full(probabilities.shape[1], 1 / probabilities.shape[1])
    for _ in range(50):
        weighted = probabilities * shares
        shares = (weighted / weighted.sum(1, keepdims=True)).mean(0)
    return shares
