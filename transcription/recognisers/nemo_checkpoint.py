"""A .nemo file: its model, its vocabulary and its features."""

from functools import lru_cache
from pathlib import Path
from typing import IO, Any

import numpy as np
import torch

from transcription.audio import RATE, Samples
from transcription.errors import ModelError
from transcription.recognisers.ctc.vocabulary import WORD_MARK, save_vocabulary
from transcription.runtime.libraries import quiet_nemo
from transcription.runtime.memory import widen_on_use
from transcription.runtime.network import Blueprint

# An encoder's matrices of this many weights are held in 16 bits.
LARGE = 2**20


@lru_cache(maxsize=1)
def restore(source: str) -> Any:
    """Load the model, without ever holding two copies of its weights as NeMo would."""
    models = quiet_nemo().models
    from nemo.core.connectors.save_restore_connector import SaveRestoreConnector

    class Connector(SaveRestoreConnector):
        # NeMo deletes the file before it hands over the model, so the file is kept open.
        @staticmethod
        def _load_state_dict_from_disk(path: str, map_location: object = None) -> IO[bytes]:
            return Path(path).open("rb")

        def load_instance_with_state_dict(self, model: Any, file: IO[bytes], strict: bool) -> None:
            with file:
                _load_weights(model, file)
            model._set_model_restore_state(is_being_restored=False)

    return models.ASRModel.restore_from(
        source, map_location="cpu", save_restore_connector=Connector()
    ).eval()


def _load_weights(model: Any, file: IO[bytes]) -> None:
    large = {name: w for name, w in model.encoder.named_parameters("encoder") if w.numel() >= LARGE}
    # The random weights are freed before the saved ones are read.
    for weight in large.values():
        weight.data = torch.zeros((), dtype=torch.float16).expand(weight.shape)
    saved = torch.load(file, map_location="cpu")
    for name, weight in large.items():
        weight.data = torch.empty(weight.shape, dtype=weight.dtype)
        if name in saved:
            saved[name] = weight.data.copy_(saved[name])
    model.load_state_dict(saved)
    widen_on_use(model.encoder)


def ctc_head(model: Any) -> Any:
    """Return the head of a CTC model or a hybrid, and None for any other model."""
    head = getattr(model, "ctc_decoder", None) or getattr(model, "decoder", None)
    return head if hasattr(head, "decoder_layers") else None


def extract(source: str, folder: Path) -> None:
    """Save the checkpoint's vocabulary and feature settings in `folder`. Raises ModelError."""
    from omegaconf import OmegaConf

    model = restore(source)
    if not (head := ctc_head(model) or getattr(model, "joint", None)):
        raise ModelError(f"The model {source} is neither a CTC model nor a transducer.")
    if model.cfg.preprocessor.get("sample_rate", RATE) != RATE:
        raise ModelError(f"The model {source} does not take 16 kHz audio.")
    pieces = None
    if hasattr(model, "tokenizer"):
        if not hasattr(model.tokenizer, "tokenizer"):
            raise ModelError(
                f"The model {source} has a tokenizer for each language; use one with one."
            )
        pieces = model.tokenizer.tokenizer.serialized_model_proto()
    save_vocabulary(folder, [token.replace(" ", WORD_MARK) for token in head.vocabulary], pieces)
    OmegaConf.save(model.cfg.preprocessor, folder / "preprocessor.yaml", resolve=True)


class FrontEnd:
    """NeMo's own features, kept out of the compiled network because they need full precision."""

    def __init__(self, folder: Path) -> None:
        from omegaconf import OmegaConf

        config = OmegaConf.load(folder / "preprocessor.yaml")
        self._preprocessor = quiet_nemo().models.ASRModel.from_config_dict(config).eval()

    def __call__(self, samples: Samples) -> list[np.ndarray]:
        """Return the features of some samples, and their length."""
        features, length = self._preprocessor(
            input_signal=torch.tensor(samples[None]), length=torch.tensor([len(samples)])
        )
        return [features[:, :, : int(length)].numpy(), length.numpy()]


class Encoder(torch.nn.Module):
    """Features and their length -> what `head` makes of each of the encoder's frames."""

    def __init__(self, model: Any, head: torch.nn.Module, channels_first: bool) -> None:
        super().__init__()
        self.encoder, self.head, self.channels_first = model.encoder, head, channels_first

    def forward(self, features: torch.Tensor, length: torch.Tensor) -> tuple[torch.Tensor]:
        encoded, _ = self.encoder.forward(audio_signal=features, length=length)
        if self.channels_first:
            return (self.head(encoded).transpose(1, 2),)
        return (self.head(encoded.transpose(1, 2)),)

    def blueprint(self, example: list[np.ndarray]) -> Blueprint:
        shapes = [(1, example[0].shape[1], -1), (1,)]
        return Blueprint(self.eval(), [torch.tensor(array) for array in example], shapes, 2, 1)
