"""Our n-gram models, in the form that NeMo's beam search asks for.

NeMo's own NGramGPULanguageModel has to be parsed from an ARPA file, cannot mix two models
linearly, and on a processor takes most of the search's time.
"""

from collections.abc import Sequence
from math import exp, log
from typing import TYPE_CHECKING

import numpy as np
import torch
from numba import njit
from numpy.typing import NDArray

from transcription.lm.ngrams import FIRST_TOKEN, ROOT, NGrams

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture
    from transcription.recognisers.ctc.vocabulary import Vocabulary

# A state holds one node of each model, side by side in 64 bits.
NODE_BITS = 32

# The tokens before an utterance, and after it.
Context = tuple[list[int], list[int]]


def token_models(
    mixture: Mixture, vocabulary: Vocabulary
) -> tuple[list[tuple[NGrams, float]], float]:
    """Return a mixture's token models with their shares, and how much they count together."""
    parts = [(model.tokens(vocabulary), share) for model, share in mixture.parts]
    # A model of text without capitals would talk the search out of every capital and comma.
    fits = not vocabulary.cased or any(m.facts.get("has_capitals") for m, _ in mixture.parts)
    return parts, mixture.size_weight if fits else 0.0


class Fusion:
    """A linear mixture of one or two models. Each row has the tokens before and after it."""

    def __init__(
        self,
        parts: Sequence[tuple[NGrams, float]],
        size: int,
        contexts: Sequence[Context],
    ) -> None:
        self._parts, self._size, self._contexts = parts, size, contexts

    def to(self, device: torch.device) -> Fusion:
        return self

    def get_init_states(self, batch_size: int, bos: bool) -> torch.Tensor:
        states = torch.tensor([self._walk(ROOT, before)[1] for before, _ in self._contexts])
        return states.repeat_interleave(batch_size // len(states))

    def advance(self, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return every token's log-probability after each state, and the state that it leads to."""
        mixed = np.zeros((len(states), self._size), np.float32)
        following = np.zeros(mixed.shape, np.int64)
        for index, (model, share) in enumerate(self._parts):
            _add(*model.arrays(), states.numpy(), index * NODE_BITS, share, mixed, following)
        return torch.from_numpy(np.log(mixed, out=mixed)), torch.from_numpy(following)

    def get_final(self, states: torch.Tensor) -> torch.Tensor:
        """Score the tokens that follow each row's utterance, from each state."""
        rows = states.view(len(self._contexts), -1).tolist()
        scores = []
        for row, (_, after) in zip(rows, self._contexts, strict=True):
            distinct = {state: self._walk(state, after)[0] for state in set(row)}
            scores += [distinct[state] for state in row]
        return torch.tensor(scores)

    def score(self, row: int, tokens: list[int]) -> float:
        """Return the log-probability of a row's tokens, and of those that follow them."""
        before, after = self._contexts[row]
        return self._walk(self._walk(ROOT, before)[1], tokens + after)[0]

    def _walk(self, state: int, tokens: list[int]) -> tuple[float, int]:
        nodes = [(state >> n * NODE_BITS) % 2**NODE_BITS for n in range(len(self._parts))]
        total = 0.0
        for token in tokens:
            mixed = 0.0
            for index, (model, share) in enumerate(self._parts):
                score, nodes[index] = model.step(nodes[index], FIRST_TOKEN + token)
                mixed += share * exp(score)
            total += log(mixed)
        return total, sum(node << n * NODE_BITS for n, node in enumerate(nodes))


@njit(cache=True)
def _add(
    token: NDArray[np.int32],
    first_child: NDArray[np.int32],
    suffix: NDArray[np.int32],
    probability: NDArray[np.float32],
    backoff: NDArray[np.float32],
    states: NDArray[np.int64],
    shift: int,
    share: float,
    mixed: NDArray[np.float32],
    following: NDArray[np.int64],
) -> None:
    found = np.empty(mixed.shape[1], np.bool_)
    for row in range(len(states)):
        node, penalty = (states[row] >> shift) & (2**NODE_BITS - 1), np.float32(0)
        found[:] = False
        while True:
            for child in range(first_child[node], first_child[node + 1]):
                label = token[child] - FIRST_TOKEN
                if label >= 0 and not found[label]:
                    found[label] = True
                    mixed[row, label] += share * np.exp(penalty + probability[child])
                    following[row, label] |= child << shift
            if node == ROOT:
                break
            node, penalty = suffix[node], penalty + backoff[node]
