"""The network, written once for NumPy arrays and for the torch tensors that it is trained with."""

from collections.abc import Callable, Mapping
from typing import Any

# Each sentence sees this many on either side, and then its neighbours' conclusions.
REACH = (2, 2)
Array = Any


def log_odds(
    weights: Mapping[str, Array],
    measures: Array,
    embeddings: Array,
    cues: Array,
    dropout: Callable[[Array], Array] = lambda x: x,
) -> Array:
    """Return each sentence's log odds of starting a story or, for a kinds network, of each kind."""
    x = ((measures - weights["mean"]) / weights["scale"]) @ weights["measures"]
    x = x + (embeddings @ weights["embeddings"] + cues @ weights["cues"]) @ weights["style"]
    for layer, reach in enumerate(REACH):
        x = dropout(_convolved(x, weights[f"kernel{layer}"], reach) + weights[f"bias{layer}"])
        x = x.clip(0)
    return x @ weights["output"] + weights["bias"]


def _convolved(x: Array, kernel: Array, reach: int) -> Array:
    result = x @ kernel[reach]
    for shift in range(1, reach + 1):
        result[shift:] += x[:-shift] @ kernel[reach - shift]
        result[:-shift] += x[shift:] @ kernel[reach + shift]
    return result
