"""Time-based rescoring, reconstructed from the abstract of Khalaf's thesis (2015)."""

from collections.abc import Iterator, Sequence

from transcription.recognisers.output import AcousticOutput, NBest, WordPath, words_of
from transcription.systems.evidence import Evidence
from transcription.systems.lattice import Lattice
from transcription.words import Hypothesis


def time_rescoring(evidence: Evidence) -> list[Hypothesis]:
    """Join both searches' paths where their words end together, and take the best way through."""
    return [
        words_of(Lattice(joined_paths(output, searches)).best_path(evidence.knowledge.scorer))
        for output, searches in zip(evidence.outputs, evidence.searches(), strict=True)
    ]


def joined_paths(output: AcousticOutput, searches: Sequence[list[NBest]]) -> Iterator[WordPath]:
    """Yield every word of every path as an edge, so that a path can change system anywhere."""
    found = (c.path for utterances in searches for nbest in utterances for c in nbest)
    return ((arc,) for path in (output.greedy, *found) for arc in path)
