"""Small BERT models, compiled as the acoustic ones are."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Encoding, Tokenizer

from transcription.errors import loading
from transcription.runtime.cache import built_once
from transcription.runtime.hub import from_pretrained, model_folder, pinned
from transcription.runtime.libraries import quiet_transformers
from transcription.runtime.network import Blueprint, Blueprints, check_finite, load_networks

LONGEST = 256
TOKENS_AT_ONCE = 1024
_EXAMPLE = ["Good evening, here is the news from Helena Brask in London.", "The strike is over."]


class EncodedText(NamedTuple):
    # Its place among the texts that were given.
    number: int
    encoding: Encoding
    # A row for each token.
    outputs: np.ndarray


class TextEncoder:
    """Gives each token's last hidden state or, if the model `labels` tokens, its logits."""

    def __init__(self, model: str, labels: bool, gpu: bool) -> None:
        self._model, self._labels = pinned(model), labels
        folder = built_once(model_folder(self._model), self._extract)
        self.label_names: list[str] = json.loads((folder / "labels.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(LONGEST)
        (self._network,) = load_networks(folder, ["encoder"], self._blueprints, gpu)

    def encode(self, texts: Sequence[str]) -> Iterator[EncodedText]:
        """Yield the model's outputs for each text, longest first to save padding."""
        encodings = [self._tokenizer.encode(text) for text in texts]
        waiting = sorted(range(len(texts)), key=lambda n: -len(encodings[n]))
        while waiting:
            count = TOKENS_AT_ONCE // len(encodings[waiting[0]])
            batch, waiting = waiting[:count], waiting[count:]
            (outputs,), _ = self._network(_padded([encodings[n] for n in batch]))
            check_finite(outputs)
            for number, rows in zip(batch, outputs, strict=True):
                yield EncodedText(number, encodings[number], rows[: len(encodings[number])])

    def _extract(self, folder: Path) -> None:
        transformers = quiet_transformers()
        tokenizer = from_pretrained(transformers.AutoTokenizer, self._model)
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
        names = from_pretrained(transformers.AutoConfig, self._model).id2label
        (folder / "labels.json").write_text(json.dumps([names[n] for n in range(len(names))]))

    def _blueprints(self) -> Blueprints:
        import torch

        transformers = quiet_transformers()
        family = (
            transformers.AutoModelForTokenClassification if self._labels else transformers.AutoModel
        )

        class Outputs(torch.nn.Module):
            def __init__(self, model: torch.nn.Module) -> None:
                super().__init__()
                self.model = model

            def forward(self, tokens: torch.Tensor, mask: torch.Tensor) -> tuple[torch.Tensor]:
                return (self.model(input_ids=tokens, attention_mask=mask[:, None, None, :])[0],)

        module = Outputs(from_pretrained(family, self._model, dtype=torch.float32)).eval()
        example = map(torch.tensor, _padded([self._tokenizer.encode(text) for text in _EXAMPLE]))
        return {"encoder": Blueprint(module, list(example), [(-1, -1)] * 2, inputs=2, outputs=1)}


@cache
def text_encoder(model: str, labels: bool = False, gpu: bool = True) -> TextEncoder:
    with loading(model):
        return TextEncoder(model, labels, gpu)


def _padded(encodings: Sequence[Encoding]) -> list[np.ndarray]:
    """Return the tokens, and a mask to add to the attention scores."""
    tokens = np.zeros((len(encodings), max(map(len, encodings))), np.int64)
    mask = np.full(tokens.shape, -1e4, np.float32)
    for row, encoding in enumerate(encodings):
        tokens[row, : len(encoding)], mask[row, : len(encoding)] = encoding.ids, 0
    return [tokens, mask]
