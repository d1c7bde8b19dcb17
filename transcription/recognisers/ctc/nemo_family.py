"""NeMo checkpoints: a CTC model, or the CTC head of a hybrid."""

import numpy as np

from transcription.recognisers.nemo_checkpoint import Encoder, FrontEnd, ctc_head, restore
from transcription.runtime.network import Blueprint

__all__ = ["FrontEnd", "blueprint"]


def blueprint(source: str, example: list[np.ndarray]) -> Blueprint:
    """Return the encoder and CTC head as one network to compile."""
    model = restore(source)
    restore.cache_clear()
    return Encoder(model, ctc_head(model).decoder_layers, channels_first=True).blueprint(example)
