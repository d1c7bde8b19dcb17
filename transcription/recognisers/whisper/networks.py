"""Whisper's layers, rearranged so that one decoding pass gives tokens, times and confidences."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import WhisperForConditionalGeneration
from transformers.models.whisper.modeling_whisper import WhisperAttention

from transcription.runtime.hub import from_pretrained
from transcription.runtime.libraries import quiet_transformers
from transcription.runtime.memory import widen_on_use
from transcription.runtime.network import Blueprint, Blueprints


class Encoder(nn.Module):
    """Log-mel features -> each decoder layer's keys and values of the audio, and an empty past."""

    def __init__(self, model: WhisperForConditionalGeneration) -> None:
        super().__init__()
        self.encoder = model.model.encoder
        self.layers = model.model.decoder.layers

    def forward(self, features: Tensor) -> tuple[Tensor, ...]:
        audio = self.encoder(features).last_hidden_state
        memory = []
        for layer in self.layers:
            attention = layer.encoder_attn
            keys = _heads(attention.k_proj(audio), attention)
            values = _heads(attention.v_proj(audio), attention)
            # Both are laid out to be the left side of a product, which is not repacked each step.
            memory += [keys.contiguous(), values.transpose(2, 3).contiguous()]
        return tuple(memory)


class Decoder(nn.Module):
    """One step for any number of new tokens, each seeing the earlier ones that `mask` allows.

    `focus` is a mask of the same kind over the audio.
    Returns their logits, the alignment heads' cross-attention, and the longer past.
    """

    def __init__(self, model: WhisperForConditionalGeneration) -> None:
        super().__init__()
        self.decoder = model.model.decoder
        self.projection = model.proj_out
        config = model.config
        upper_half = range(config.decoder_layers // 2, config.decoder_layers)
        every_head = [(n, h) for n in upper_half for h in range(config.decoder_attention_heads)]
        self.alignment_heads = getattr(model.generation_config, "alignment_heads", every_head)

    def forward(
        self, tokens: Tensor, positions: Tensor, mask: Tensor, focus: Tensor, *state: Tensor
    ) -> tuple[Tensor, ...]:
        layers = self.decoder.layers
        memory, past = state[: 2 * len(layers)], state[2 * len(layers) :]
        x = self.decoder.embed_tokens(tokens) + self.decoder.embed_positions.weight[positions]
        longer_past: list[Tensor] = []
        cross_attention: list[Tensor] = []
        for n, layer in enumerate(layers):
            attention, normed = layer.self_attn, layer.self_attn_layer_norm(x)
            keys = torch.cat([past[2 * n], _heads(attention.k_proj(normed), attention)], 2)
            values = torch.cat([past[2 * n + 1], _heads(attention.v_proj(normed), attention)], 2)
            longer_past += [keys, values]
            weights = (_queries(normed, attention) @ keys.transpose(2, 3) + mask).softmax(-1)
            x = x + attention.out_proj((weights @ values).transpose(1, 2).flatten(2))

            attention, normed = layer.encoder_attn, layer.encoder_attn_layer_norm(x)
            scores = memory[2 * n] @ _queries(normed, attention).transpose(2, 3)
            weights = (scores.transpose(2, 3) + focus[:, None]).softmax(-1)
            attended = memory[2 * n + 1] @ weights.transpose(2, 3)
            x = x + attention.out_proj(attended.permute(0, 3, 1, 2).flatten(2))
            cross_attention += [
                weights[:, head] for index, head in self.alignment_heads if index == n
            ]

            x = x + layer.fc2(layer.activation_fn(layer.fc1(layer.final_layer_norm(x))))
        logits = self.projection(self.decoder.layer_norm(x))
        return logits, torch.stack(cross_attention).mean(0), *longer_past


def _heads(x: Tensor, attention: WhisperAttention) -> Tensor:
    return x.unflatten(2, (attention.num_heads, attention.head_dim)).transpose(1, 2)


def _queries(x: Tensor, attention: WhisperAttention) -> Tensor:
    return _heads(attention.q_proj(x) * attention.head_dim**-0.5, attention)


def blueprints(source: str | Path, features: np.ndarray, prompt: list[int]) -> Blueprints:
    """Return Whisper's encoder and decoder as networks to compile."""
    quiet_transformers()
    # The large checkpoints hold 16-bit weights, which would take twice the memory if widened.
    model = from_pretrained(WhisperForConditionalGeneration, str(source), dtype="auto").eval()
    widen_on_use(model)
    encoder, decoder = Encoder(model).eval(), Decoder(model).eval()
    audio = torch.from_numpy(features)
    with torch.no_grad():
        memory = encoder(audio)
    past = [memory[0][:, :, :2].contiguous() for _ in memory]
    count = len(prompt)
    mask = torch.full((count, 2 + count), -1e4).triu(3)
    mask[:, :2] = -1e4
    focus = torch.zeros(1, count, memory[0].shape[2])
    example = [torch.tensor([prompt]), torch.arange(count), mask, focus, *memory, *past]
    shapes = [
        (-1, -1),
        (-1,),
        (-1, -1),
        (-1, -1, focus.shape[2]),
        *[(-1, *tensor.shape[1:]) for tensor in memory],
        *[(-1, tensor.shape[1], -1, tensor.shape[3]) for tensor in past],
    ]
    return {
        "encoder": Blueprint(encoder, [audio], [(-1, *audio.shape[1:])], inputs=1, outputs=0),
        "decoder": Blueprint(decoder, example, shapes, inputs=4, outputs=2),
    }
