from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from transcription.audio import Samples
from transcription.audio.chunks import Chunk, Timeline
from transcription.audio.mixing import read_audio
from transcription.lm.weights import Weights
from transcription.recognisers.output import AcousticOutput, NBest
from transcription.words import Seconds

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture


class Recogniser(ABC):
    longest_chunk: Seconds
    batch_size: int
    # Whether its words come with capitals and punctuation.
    punctuates: bool
    # Whether its vocabulary has digits. If not, it spells every number out.
    writes_digits: bool = True
    weights: Weights

    def knows(self, language: str) -> bool:
        """Tell whether it is known to transcribe this language. Most models do not say."""
        return False

    def weights_for(self, language: str) -> Weights:
        """Return the default weights in a language. `weights` are those in English."""
        return self.weights

    @abstractmethod
    def infer(
        self, chunks: Sequence[Chunk], language: str, with_alternatives: bool
    ) -> list[AcousticOutput]:
        """Run the acoustic model. Alternatives are needed by every system but greedy."""

    @abstractmethod
    def restore(self, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> AcousticOutput:
        """Rebuild an output from the arrays that it saved."""

    @abstractmethod
    def search(
        self, outputs: Sequence[AcousticOutput], model: Mixture, weights: Weights
    ) -> list[list[NBest]]:
        """Decode with a language model. Every model gets the same utterances of each output."""


def sample_speech() -> Samples:
    """Return a few seconds of a synthetic voice, to check compiled models on."""
    return np.concatenate(list(read_audio(Path(__file__).with_name("sample.opus"))))
