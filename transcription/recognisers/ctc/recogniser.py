import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import numpy as np
from scipy.special import log_softmax

from transcription.audio.chunks import Chunk, Timeline
from transcription.lm.weights import FOR_LETTERS, FOR_PIECES, Weights
from transcription.recognisers.base import Recogniser, sample_speech
from transcription.recognisers.ctc import nemo_family, transformers_family
from transcription.recognisers.ctc.output import CtcOutput
from transcription.recognisers.ctc.vocabulary import Vocabulary
from transcription.recognisers.output import AcousticOutput, NBest
from transcription.runtime.network import Blueprints, check_finite, load_networks

if TYPE_CHECKING:
    from transcription.lm.mixture import Mixture

FAMILIES = {"nemo": nemo_family, "transformers": transformers_family}


class TokenRecogniser(Recogniser):
    """A recogniser whose vocabulary says how it writes, and whose search takes a token model."""

    longest_chunk = 20
    batch_size = 16

    def __init__(self, folder: Path) -> None:
        self.vocabulary = Vocabulary(folder)
        self.punctuates = self.vocabulary.cased and self.vocabulary.punctuated
        self.writes_digits = self.vocabulary.has_digits
        self.weights = FOR_PIECES if self.vocabulary.has_pieces else FOR_LETTERS


class CtcRecogniser(TokenRecogniser):
    def __init__(self, source: Callable[[], str], folder: Path) -> None:
        super().__init__(folder)
        family = FAMILIES[json.loads((folder / "model.json").read_text())["kind"]]
        self._front_end = family.FrontEnd(folder)

        def blueprints() -> Blueprints:
            return {"encoder": family.blueprint(source(), self._front_end(sample_speech()))}

        (self._network,) = load_networks(folder, ["encoder"], blueprints)

    def infer(
        self, chunks: Sequence[Chunk], language: str, with_alternatives: bool
    ) -> list[AcousticOutput]:
        # Chunk by chunk: one fills the processor, and padding changes wav2vec2's scores.
        features = [self._front_end(chunk.samples) for chunk in chunks]
        scores = map(self._scores, features)
        return [
            self.restore(c.timeline, {"scores": s}) for c, s in zip(chunks, scores, strict=True)
        ]

    def restore(self, timeline: Timeline, arrays: Mapping[str, np.ndarray]) -> AcousticOutput:
        return CtcOutput(timeline, arrays["scores"], self.vocabulary)

    def search(
        self, outputs: Sequence[AcousticOutput], model: Mixture, weights: Weights
    ) -> list[list[NBest]]:
        from transcription.recognisers.ctc.beam import beam_search

        return beam_search(cast(Sequence[CtcOutput], outputs), self.vocabulary, model, weights)

    def _scores(self, features: list[np.ndarray]) -> np.ndarray:
        (logits,), _ = self._network(features)
        check_finite(logits)
        return np.asarray(log_softmax(logits[0], axis=1))
