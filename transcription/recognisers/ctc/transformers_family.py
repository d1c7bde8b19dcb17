"""Transformers checkpoints with a CTC head, such as wav2vec2, HuBERT and w2v-BERT."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from transcription.audio import RATE, Samples
from transcription.recognisers.ctc.vocabulary import WORD_MARK, save_vocabulary
from transcription.runtime.hub import from_pretrained

if TYPE_CHECKING:
    from transcription.runtime.network import Blueprint


def extract(source: str, folder: Path) -> None:
    """Save the checkpoint's vocabulary and feature settings in `folder`."""
    from transformers import AutoFeatureExtractor, AutoTokenizer

    from_pretrained(AutoFeatureExtractor, source).save_pretrained(folder)
    tokenizer = from_pretrained(AutoTokenizer, source)
    if hasattr(tokenizer, "backend_tokenizer"):
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"))
    between_words = {getattr(tokenizer, "word_delimiter_token", None), " "}
    tokens = tokenizer.convert_ids_to_tokens(_blank_last(source)[:-1])
    save_vocabulary(folder, [WORD_MARK if t in between_words else t for t in tokens])


class FrontEnd:
    def __init__(self, folder: Path) -> None:
        from transformers import AutoFeatureExtractor

        self._extractor = AutoFeatureExtractor.from_pretrained(folder)

    def __call__(self, samples: Samples) -> list[np.ndarray]:
        features = self._extractor(samples, sampling_rate=RATE, return_tensors="np")
        return [features[self._extractor.model_input_names[0]].astype(np.float32)]


def blueprint(source: str, example: list[np.ndarray]) -> Blueprint:
    """Return the model as a network to compile, with the blank as its last score."""
    import torch
    from transformers import AutoModelForCTC

    from transcription.runtime.network import Blueprint

    class Scores(torch.nn.Module):
        def __init__(self, model: Any) -> None:
            super().__init__()
            self.model = model
            self.order = torch.nn.Buffer(torch.tensor(_blank_last(source)))

        def forward(self, features: torch.Tensor) -> tuple[torch.Tensor]:
            return (self.model(features).logits.index_select(2, self.order),)

    module = Scores(from_pretrained(AutoModelForCTC, source, dtype=torch.float32)).eval()
    return Blueprint(module, [torch.tensor(example[0])], [(1, -1, *example[0].shape[2:])], 1, 1)


def _blank_last(source: str) -> list[int]:
    """Return the model's token numbers in the order that NeMo's decoder wants."""
    from transformers import AutoConfig

    config = from_pretrained(AutoConfig, source)
    return sorted(range(config.vocab_size), key=lambda number: number == config.pad_token_id)
