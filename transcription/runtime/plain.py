from collections.abc import Sequence

import numpy as np
import torch

from transcription.runtime.network import Blueprint, State


class PlainNetwork:
    """The PyTorch module itself, with its matrix products at the given precision."""

    def __init__(
        self, blueprint: Blueprint, device: str, precision: torch.dtype = torch.float32
    ) -> None:
        self._module = blueprint.module.to(device).float()
        self._outputs = blueprint.outputs
        self._device = device
        self._lower_precision = None if precision == torch.float32 else precision

    def __call__(
        self, inputs: Sequence[np.ndarray], state: Sequence[State] = ()
    ) -> tuple[list[np.ndarray], list[State]]:
        tensors = [torch.tensor(array, device=self._device) for array in inputs]
        lower = self._lower_precision
        with torch.no_grad(), torch.autocast(self._device, lower, enabled=lower is not None):
            results = self._module(*tensors, *state)
        outputs = [result.float().cpu().numpy() for result in results[: self._outputs]]
        return outputs, list(results[self._outputs :])
