"""A transducer's encoder, prediction network and joint network, as networks to compile."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

from transcription.errors import ModelError
from transcription.recognisers.nemo_checkpoint import Encoder, restore
from transcription.recognisers.tdt.transducer import SETTINGS
from transcription.runtime.network import Blueprint, Blueprints


class Prediction(nn.Module):
    """One token for each row, and the LSTM's state -> the joint network's input, and the state."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embedding = model.decoder.prediction["embed"]
        self.lstm = model.decoder.prediction["dec_rnn"].lstm
        self.projection = model.joint.pred

    def forward(self, tokens: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        x, following = self.embedding(tokens), []
        # Written out, because the weights of an LSTM layer would not be compressed.
        for n, (w_input, w_hidden, b_input, b_hidden) in enumerate(self.lstm.all_weights):
            gates = linear(x, w_input, b_input) + linear(state[:, 2 * n], w_hidden, b_hidden)
            admit, keep, new, show = gates.chunk(4, 1)
            cell = keep.sigmoid() * state[:, 2 * n + 1] + admit.sigmoid() * new.tanh()
            x = show.sigmoid() * cell.tanh()
            following += [x, cell]
        return self.projection(x), torch.stack(following, 1)


class Joint(nn.Module):
    """A frame and a prediction for each row -> the logits of the tokens, blank and durations."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers = model.joint.joint_net
        self.has_durations = bool(model.joint.num_extra_outputs)

    def forward(self, frames: Tensor, predictions: Tensor) -> tuple[Tensor]:
        logits = self.layers(frames + predictions)
        return (logits if self.has_durations else pad(logits, (0, 1)),)


def extract(source: str, folder: Path) -> None:
    """Save what decoding needs to know of the networks. Raises ModelError."""
    model = restore(source)
    durations = list(model.cfg.decoding.get("durations") or [])
    layers = getattr(model.decoder, "prediction", None)
    lstm = getattr(getattr(layers, "dec_rnn", None), "lstm", None)
    if (
        not isinstance(lstm, nn.LSTM)
        or lstm.proj_size
        or not model.decoder.blank_as_pad
        or model.joint.num_extra_outputs != len(durations)
        or hasattr(model, "prompt_kernel")
    ):
        raise ModelError(
            f"The model {source} is a kind of transducer that bnsite cannot run; "
            "choose a TDT or RNN-T model with an LSTM and no prompt, such as Parakeet."
        )
    settings = {
        # An RNN-T is a TDT whose only duration is 0, since a blank always moves on a frame.
        "durations": durations or [0],
        "frame": model.cfg.preprocessor.get("window_stride", 0.01)
        * model.encoder.subsampling_factor,
        "state": _state_shape(lstm),
    }
    (folder / SETTINGS).write_text(json.dumps(settings))


def blueprints(source: str, example: list[np.ndarray]) -> Blueprints:
    model = restore(source)
    restore.cache_clear()
    encoder = Encoder(model, model.joint.enc, channels_first=False).blueprint(example)
    prediction, joint = Prediction(model).eval(), Joint(model).eval()
    shape = _state_shape(prediction.lstm)
    with torch.no_grad():
        frames = encoder.module(*encoder.example)[0][0]
        tokens = torch.linspace(0, model.decoder.blank_idx, len(frames)).long()
        predictions, state = prediction(tokens.flip(0), torch.zeros(len(frames), *shape))
    return {
        "encoder": encoder,
        "prediction": Blueprint(prediction, [tokens, state], [(-1,), (-1, *shape)], 2, 2),
        "joint": Blueprint(joint, [frames, predictions], [(-1, frames.shape[1])] * 2, 2, 1),
    }


def _state_shape(lstm: nn.LSTM) -> tuple[int, int]:
    return 2 * lstm.num_layers, lstm.hidden_size
