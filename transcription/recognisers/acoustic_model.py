"""Run a recogniser over any number of chunks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from statistics import fmean
from typing import NamedTuple

from transcription.audio.chunks import Chunk
from transcription.recognisers.base import Recogniser
from transcription.recognisers.output import AcousticOutput, words_of


class ChunkOutput(NamedTuple):
    chunk: Chunk
    output: AcousticOutput


@dataclass(frozen=True)
class AcousticModel:
    """A recogniser, set to one language."""

    recogniser: Recogniser
    language: str
    with_alternatives: bool = False

    def __call__(self, chunks: Sequence[Chunk]) -> list[ChunkOutput]:
        """Run the model over the chunks, a batch at a time."""
        size = self.recogniser.batch_size
        batches = (chunks[at : at + size] for at in range(0, len(chunks), size))
        found = (
            self.recogniser.infer(own, self.language, self.with_alternatives) for own in batches
        )
        return list(map(ChunkOutput, chunks, chain.from_iterable(found), strict=True))


def mean_confidence(outputs: Iterable[AcousticOutput]) -> float:
    values = [word.confidence for output in outputs for word in words_of(output.greedy)]
    return fmean(values) if values else 0
