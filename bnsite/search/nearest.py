"""The stories that are nearest in meaning, among those that a query allows."""

from collections.abc import Iterable, Mapping

import numpy as np
from tantivy import Query

from bnsite.search import index
from bnsite.search.scope import Scope, among, filtered, unscored


class Similarities:
    """Every story's cosine with one vector of its family."""

    def __init__(self, vectors: Mapping[str, np.ndarray]) -> None:
        parts = [index.vectors(family).cosines(vector) for family, vector in vectors.items()]
        self._stories = np.concatenate([np.zeros(0, np.int64), *(ids for ids, _ in parts)])
        self._cosines = np.concatenate([np.zeros(0, np.float32), *(own for _, own in parts)])

    def of(self, stories: Iterable[int]) -> dict[int, float]:
        """Return the cosine of each of these stories. One that has no vector yet is left out."""
        rows = np.flatnonzero(np.isin(self._stories, np.fromiter(stories, np.int64)))
        return dict(zip(self._stories[rows].tolist(), self._cosines[rows].tolist(), strict=True))

    def nearest(self, scope: Scope, allowed: Query, limit: int) -> list[int]:
        size, count = len(self._stories), scope.count(allowed) if len(self._stories) else 0
        # Among this many of the nearest, enough should be allowed. Fewer are quicker to list whole.
        depth = min(3 * limit * size // max(count, 1), size)
        if depth < count and depth < size:
            top = self._stories[np.argpartition(-self._cosines, depth)[:depth]]
            allowed, count = filtered(among("story", top.tolist()), allowed), depth
        cosines = self.of(scope.best(unscored(allowed), count))
        return sorted(cosines, key=cosines.__getitem__, reverse=True)[:limit]
