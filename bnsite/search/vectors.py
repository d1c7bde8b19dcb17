"""The stories' vectors, in files beside the index, to be searched by brute force."""

from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from segmentation.embeddings import WIDTH

FREE = 0
_OWNER = np.dtype([("story", "i8"), ("recording", "i8")])
_VECTOR = np.dtype(("f4", WIDTH))


class StoryVector(NamedTuple):
    story: int
    recording: int
    vector: np.ndarray


class _Maps(NamedTuple):
    owners: np.ndarray
    vectors: np.ndarray


class Vectors:
    """The files never shrink, so a reader's map of them stays valid. Free rows are used again."""

    def __init__(self, folder: Path, family: str) -> None:
        self._owners, self._vectors = folder / f"{family}.owners", folder / f"{family}.vectors"

    def __bool__(self) -> bool:
        return bool(self._maps().owners["story"].any())

    def cosines(self, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each story's id, and its cosine with `vector`."""
        owners, vectors = self._maps()
        stories = owners["story"].copy()
        return stories[stories != FREE], (vectors @ vector)[stories != FREE]

    def remove(self, recordings: Collection[int] | None) -> None:
        """Free the rows of these recordings' stories or, given None, every row."""
        owners, vectors = self._maps()
        gone = slice(None) if recordings is None else np.isin(owners["recording"], list(recordings))
        # A vector is never without its owner, so no kill can leave one that a purge would miss.
        vectors[gone] = 0
        owners[gone] = FREE, FREE

    def add(self, rows: list[StoryVector]) -> None:
        taken = self._maps().owners["story"] != FREE
        size = max(len(taken), int(taken.sum()) + len(rows))
        for path, record in ((self._vectors, _VECTOR), (self._owners, _OWNER)):
            with path.open("ab") as file:
                file.truncate(size * record.itemsize)
        owners, vectors = self._maps()
        free = np.flatnonzero(owners["story"] == FREE)[: len(rows)]
        owners[free] = [(row.story, row.recording) for row in rows]
        vectors[free] = [row.vector for row in rows]

    def flush(self) -> None:
        for array in self._maps():
            if isinstance(array, np.memmap):
                array.flush()

    def _maps(self) -> _Maps:
        if not self._owners.exists() or not (status := self._owners.stat()).st_size:
            return _Maps(np.zeros(0, _OWNER), np.zeros(0, _VECTOR))
        return _mapped(
            self._owners, self._vectors, status.st_size // _OWNER.itemsize, status.st_ino
        )


@lru_cache(4)
def _mapped(owners: Path, vectors: Path, rows: int, inode: int) -> _Maps:
    return _Maps(
        np.memmap(owners, _OWNER, "r+", shape=(rows,)),
        np.memmap(vectors, np.float32, "r+", shape=(rows, WIDTH)),
    )
