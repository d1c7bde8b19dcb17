from collections.abc import Sequence

import numpy as np
import torch

from transcription.runtime.network import Blueprint, State


class PlainNetwork:
    """The PyTorch module itself, at half precision on CUDA."""

    def __init__(self, blueprint: Blueprint, device: str) -> None:
        self._module = blueprint.module.to(device)
        self._outputs = blueprint.outputs
        self._device = device

    def __call__(
        self, inputs: Sequence[np.ndarray], state: Sequence[State] = ()
    ) -> tuple[list[np.ndarray], list[State]]:
        tensors = [torch.tensor(array, device=self._device) for array in inputs]
        with torch.no_grad(), torch.autocast(self._device, enabled=self._device == "cuda"):
            results = self._module(*tensors, *state)
        outputs = [result.float().cpu().numpy() for result in results[: self._outputs]]
        return outputs, list(results[self._outputs :])
