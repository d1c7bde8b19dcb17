from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np

from transcription.audio import Samples
from transcription.audio.chunks import Chunk, Timeline
from transcription.lm.weights import FOR_WHISPER, Weights
from transcription.recognisers.base import sample_speech
from transcription.recognisers.ctc.recogniser import TokenRecogniser
from transcription.recognisers.nemo_checkpoint import FrontEnd
from transcription.recognisers.output import AcousticOutput, NBest
from transcription.recognisers.tdt.beam import beam_search
from transcription.recognisers.tdt.networks import blueprints
from transcription.recognisers.tdt.output import TdtOutput, packed, unpacked
from transcription.recognisers.tdt.transducer import Transducer
from transcription.runtime.network import check_finite, load_networks

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture


class TdtRecogniser(TokenRecogniser):
    def __init__(self, source: Callable[[], str], folder: Path) -> None:
        super().__init__(folder)
        # Like Whisper, it expects the spellings that it knows, and says little about any other.
        self.weights = replace(self.weights, letters=FOR_WHISPER.letters)
        self._front_end = FrontEnd(folder)
        self._encoder, prediction, joint = load_networks(
            folder,
            ["encoder", "prediction", "joint"],
            lambda: blueprints(source(), self._front_end(sample_speech())),
        )
        self._model = Transducer(folder, self.vocabulary, prediction, joint)

    def infer(
        self, chunks: Sequence[Chunk], language: str, with_alternatives: bool
    ) -> list[AcousticOutput]:
        features = [self._front_end(chunk.samples) for chunk in chunks]
        # Rounded before decoding, so that a saved output decodes exactly as a new one does.
        kept = [packed(self._encode(one)) for one in features]
        paths = self._model.greedy([unpacked(arrays) for arrays in kept])
        return [
            self.restore(chunk.timeline, arrays | {"steps": np.array(steps, np.float32)})
            for chunk, arrays, steps in zip(chunks, kept, paths, strict=True)
        ]

    def restore(self, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> AcousticOutput:
        return TdtOutput(timeline, arrays, self._model)

    def search(
        self, outputs: Sequence[AcousticOutput], model: Mixture, weights: Weights
    ) -> list[list[NBest]]:
        return beam_search(cast(Sequence[TdtOutput], outputs), self._model, model, weights)

    def _encode(self, features: list[np.ndarray]) -> Samples:
        (frames,), _ = self._encoder(features)
        check_finite(frames)
        return np.asarray(frames[0])
