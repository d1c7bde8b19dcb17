"""A back-off n-gram model over integer tokens, stored as a trie in flat arrays."""

from bisect import bisect_left
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

UNKNOWN, BEGIN, END = 0, 1, 2
FIRST_TOKEN = 3
ROOT = 0


@dataclass(frozen=True)
class NGrams:
    """Node 0 is the empty n-gram and node 1 + t is token t. Children are sorted by token."""

    token: NDArray[np.int32]
    # One longer than the others: node n's children are first_child[n]:first_child[n + 1].
    first_child: NDArray[np.int32]
    # The node for the same n-gram without its first token.
    suffix: NDArray[np.int32]
    # Natural logarithms.
    probability: NDArray[np.float32]
    backoff: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.token) - 1

    def step(self, node: int, token: int) -> tuple[float, int]:
        """Return the token's log-probability after `node`, and the node that follows."""
        tokens, first_child, suffix, probability, backoff = self._views
        penalty = 0.0
        while node != ROOT:
            last = first_child[node + 1]
            child = bisect_left(tokens, token, first_child[node], last)
            if child < last and tokens[child] == token:
                return penalty + probability[child], child
            penalty += backoff[node]
            node = suffix[node]
        return penalty + probability[1 + token], 1 + token

    def arrays(self) -> tuple[np.ndarray, ...]:
        return tuple(getattr(self, field.name) for field in fields(self))

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for field in fields(self):
            np.save(folder / f"{field.name}.npy", getattr(self, field.name))

    @classmethod
    def load(cls, folder: Path) -> NGrams:
        return cls(*(mapped(folder / f"{field.name}.npy") for field in fields(cls)))

    @cached_property
    def _views(self) -> tuple[Any, ...]:
        # Indexing a memoryview gives plain numbers, several times faster than NumPy's scalars.
        return tuple(array.data for array in self.arrays())


def mapped(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))


def first_children(child_counts: NDArray[np.integer]) -> NDArray[np.int32]:
    """Turn each node's number of children into the index of its first child."""
    first_child = np.ones(len(child_counts) + 1, np.int32)
    first_child[1:] += np.cumsum(child_counts, dtype=np.int32)
    return first_child
