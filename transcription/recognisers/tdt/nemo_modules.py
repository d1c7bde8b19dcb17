"""Our compiled prediction and joint networks, in the form that NeMo's search asks for."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from transcription.audio import Samples
from transcription.recognisers.tdt.transducer import Prediction, Transducer


class PredictionTree:
    """Predictions as a tree of tokens, with a root for each row of the search.

    NeMo's state is a node. A beam's hypotheses differ mostly in their timing, so few are new.
    """

    def __init__(self, model: Transducer, roots: Sequence[Prediction]) -> None:
        self._model, self._roots, self._nodes = model, len(roots), list(roots)
        self._children: dict[tuple[int, int], int] = {}

    def children(self, nodes: Sequence[int], tokens: Sequence[int]) -> list[int]:
        """Return the node that each token leads to. A blank leads nowhere."""
        pairs = list(zip(nodes, tokens, strict=True))
        spoken = (pair for pair in dict.fromkeys(pairs) if pair[1] != self._model.blank)
        new = [pair for pair in spoken if pair not in self._children]
        self._children.update({pair: n for n, pair in enumerate(new, len(self._nodes))})
        self._nodes += self._model.predict([self._nodes[n] for n, _ in new], [t for _, t in new])
        return [self._children.get(pair, pair[0]) for pair in pairs]

    def outputs(self, nodes: Sequence[int]) -> Samples:
        return np.array([self._nodes[node].output for node in nodes])

    def initialize_state(self, like: Tensor) -> Tensor:
        return torch.arange(self._roots).repeat_interleave(len(like) // self._roots)

    def predict(self, tokens: Tensor, state: Tensor | None, **_: object) -> tuple[Tensor, Tensor]:
        state = self.initialize_state(tokens) if state is None else state
        nodes = self.children(state.tolist(), tokens[:, 0].tolist())
        return torch.from_numpy(self.outputs(nodes))[:, None], torch.tensor(nodes)

    def batch_aggregate_states_beam(
        self, state: Tensor, rows: int, beam: int, chosen: Tensor
    ) -> Tensor:
        return state.view(rows, beam).gather(1, chosen).flatten()

    def batch_replace_states_all(self, src_states: Tensor, dst_states: Tensor) -> None:
        dst_states.copy_(src_states)

    def batch_replace_states_mask(
        self, src_states: Tensor, dst_states: Tensor, mask: Tensor
    ) -> None:
        dst_states[mask] = src_states[mask]


class JointModule:
    """The joint network. Its two projections are already part of the other networks."""

    def __init__(self, model: Transducer) -> None:
        self._model = model
        self.num_extra_outputs = len(model.durations)
        self.num_classes_with_blank = model.blank + 1 + self.num_extra_outputs
        self.project_encoder = self.project_prednet = torch.nn.Identity()

    def joint_after_projection(self, frames: Tensor, predictions: Tensor) -> Tensor:
        logits = self._model.logits(frames[:, 0].numpy(), predictions[:, 0].numpy())
        # Each step takes its likeliest duration, or the beam would fill with one text's timings.
        durations = logits[:, -self.num_extra_outputs :]
        durations[durations < durations.max(1, keepdims=True)] = -1e4
        return torch.from_numpy(logits)[:, None, None]
