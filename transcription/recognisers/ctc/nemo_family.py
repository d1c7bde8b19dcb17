"""NeMo checkpoints: a CTC model, or the CTC head of a hybrid."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from transcription.audio import RATE, Samples
from transcription.errors import ModelError
from transcription.recognisers.ctc.vocabulary import WORD_MARK, save_vocabulary
from transcription.runtime.libraries import quiet_nemo

if TYPE_CHECKING:
    from transcription.runtime.network import Blueprint


def extract(source: str, folder: Path) -> None:
    """Save the checkpoint's vocabulary and feature settings in `folder`. Raises ModelError."""
    from omegaconf import OmegaConf

    model = _restore(source)
    if model.cfg.preprocessor.get("sample_rate", RATE) != RATE:
        raise ModelError(f"The model {source} does not take 16 kHz audio.")
    pieces = None
    if hasattr(model, "tokenizer"):
        if not hasattr(model.tokenizer, "tokenizer"):
            raise ModelError(
                f"The model {source} has a tokenizer for each language; use one with one."
            )
        pieces = model.tokenizer.tokenizer.serialized_model_proto()
    tokens = [token.replace(" ", WORD_MARK) for token in _head(model, source).vocabulary]
    save_vocabulary(folder, tokens, pieces)
    OmegaConf.save(model.cfg.preprocessor, folder / "preprocessor.yaml", resolve=True)


class FrontEnd:
    """NeMo's own features, kept out of the compiled network because they need full precision."""

    def __init__(self, folder: Path) -> None:
        from omegaconf import OmegaConf

        config = OmegaConf.load(folder / "preprocessor.yaml")
        self._preprocessor = quiet_nemo().models.ASRModel.from_config_dict(config).eval()

    def __call__(self, samples: Samples) -> list[np.ndarray]:
        """Return the features of some samples, and their length."""
        import torch

        features, length = self._preprocessor(
            input_signal=torch.tensor(samples[None]), length=torch.tensor([len(samples)])
        )
        return [features[:, :, : int(length)].numpy(), length.numpy()]


def blueprint(source: str, example: list[np.ndarray]) -> "Blueprint":
    """Return the encoder and CTC head as one network to compile."""
    import torch

    from transcription.runtime.network import Blueprint

    class Scores(torch.nn.Module):
        def __init__(self, model: Any) -> None:
            super().__init__()
            self.encoder, self.head = model.encoder, _head(model, source)

        def forward(self, features: torch.Tensor, length: torch.Tensor) -> tuple[torch.Tensor]:
            encoded, _ = self.encoder.forward(audio_signal=features, length=length)
            return (self.head.decoder_layers(encoded).transpose(1, 2),)

    module = Scores(_restore(source)).eval()
    _restore.cache_clear()
    shapes = [(1, example[0].shape[1], -1), (1,)]
    return Blueprint(module, [torch.tensor(array) for array in example], shapes, 2, 1)


@lru_cache(maxsize=1)
def _restore(source: str) -> Any:
    return quiet_nemo().models.ASRModel.restore_from(source, map_location="cpu").eval()


def _head(model: Any, source: str) -> Any:
    head = getattr(model, "ctc_decoder", None) or getattr(model, "decoder", None)
    if not hasattr(head, "decoder_layers"):
        raise ModelError(f"The model {source} has no CTC head; choose a CTC or hybrid model.")
    return head
