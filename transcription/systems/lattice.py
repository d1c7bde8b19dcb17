from collections import defaultdict
from collections.abc import Iterable
from heapq import nlargest
from typing import NamedTuple

from transcription.lm.words import Context
from transcription.recognisers.language_scorer import START_CONTEXT, LanguageScorer
from transcription.recognisers.output import Arc, WordPath, acoustic_score, texts_of
from transcription.words import Seconds

BEAM = 8


class _Edge(NamedTuple):
    acoustic: float
    path: WordPath


class _Path(NamedTuple):
    score: float
    context: Context
    last: WordPath
    before: _Path | None


class Lattice:
    """Paths over stretches of a chunk, as edges between the times at which they start and end."""

    def __init__(self, edges: Iterable[WordPath]) -> None:
        self._leaving: dict[Seconds, dict[tuple[Seconds, tuple[str, ...]], _Edge]] = {}
        self.add(edges)

    def add(self, edges: Iterable[WordPath]) -> None:
        """Add paths as edges. Of two with the same words and times, the better is kept."""
        for path in filter(None, edges):
            leaving = self._leaving.setdefault(path[0].start, {})
            key, acoustic = (path[-1].end, texts_of(path)), acoustic_score(path)
            if key not in leaving or acoustic > leaving[key].acoustic + 1e-6:
                leaving[key] = _Edge(acoustic, path)

    def best_path(self, scorer: LanguageScorer) -> WordPath:
        """Return the path through the lattice with the best acoustic and language score."""
        arriving: dict[Seconds, dict[Context, _Path]] = defaultdict(dict)
        arriving[min(self._leaving, default=0)][START_CONTEXT] = _Path(0, START_CONTEXT, (), None)
        for node in sorted(self._leaving):
            for path in nlargest(BEAM, arriving[node].values(), key=lambda path: path.score):
                for (end, texts), edge in self._leaving[node].items():
                    language, context = scorer.score(texts, path.context)
                    score = path.score + edge.acoustic + language
                    if context not in arriving[end] or score > arriving[end][context].score:
                        arriving[end][context] = _Path(score, context, edge.path, path)

        reached = max(node for node, paths in arriving.items() if paths)
        best = max(arriving[reached].values(), key=lambda path: path.score)
        chosen: list[Arc] = []
        while best.before:
            chosen += reversed(best.last)
            best = best.before
        return tuple(reversed(chosen))
