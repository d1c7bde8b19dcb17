from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from transcription.errors import ModelError
from transcription.runtime.cuda import cuda_precision, has_cuda

if TYPE_CHECKING:
    import torch

# An array that stays on the network's device, in its precision. It can be sliced, assigned to and
# passed back to a network of the same model, but its numbers cannot be read.
State = Any


class Network(Protocol):
    def __call__(
        self, inputs: Sequence[np.ndarray], state: Sequence[State] = ()
    ) -> tuple[list[np.ndarray], list[State]]:
        """Return (outputs, state). Both are valid only until the next call."""


@dataclass(frozen=True)
class Blueprint:
    """A module whose forward maps (*inputs, *state) to (*outputs, *state)."""

    module: torch.nn.Module
    # Real data to trace with and to check the compiled result on.
    example: Sequence[torch.Tensor]
    # One for each example tensor, with -1 where a size varies.
    shapes: Sequence[tuple[int, ...]]
    inputs: int
    outputs: int


Blueprints = dict[str, Blueprint]


def check_finite(scores: np.ndarray | np.floating) -> None:
    """Raise ModelError for NaN or infinity, which would otherwise pass for silence."""
    if not np.isfinite(scores).all():
        raise ModelError(
            "The model gave scores that are not finite numbers. Set BNSITE_PRECISION=f32 and try "
            "again; if that fails too, its weights are damaged."
        )


def load_networks(
    folder: Path, names: Sequence[str], blueprints: Callable[[], Blueprints], gpu: bool = True
) -> list[Network]:
    """Load a model's networks: compiled into `folder` on first use, plain if that failed."""
    gpu = gpu and has_cuda()
    if not gpu:
        from transcription.runtime.compiled import load_compiled

        if compiled := load_compiled(folder, names, blueprints):
            return compiled
    from transcription.runtime.plain import PlainNetwork

    plans = blueprints()
    if gpu:
        return [PlainNetwork(plans[name], "cuda", cuda_precision()) for name in names]
    return [PlainNetwork(plans[name], "cpu") for name in names]
