"""The small parts of a Whisper checkpoint, kept in the cache so that Transformers is not needed."""

import json
from functools import cached_property
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from transcription.errors import ModelError
from transcription.runtime.hub import from_pretrained


def extract(source: str, folder: Path) -> None:
    """Save the checkpoint's tokenizer, mel filters and generation settings in `folder`."""
    from transformers import AutoTokenizer, GenerationConfig, WhisperFeatureExtractor

    generation = from_pretrained(GenerationConfig, source).to_dict()
    (folder / "generation.json").write_text(json.dumps(generation))
    from_pretrained(AutoTokenizer, source).backend_tokenizer.save(str(folder / "tokenizer.json"))
    filters = from_pretrained(WhisperFeatureExtractor, source).mel_filters
    np.save(folder / "filters.npy", filters.astype(np.float32))


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.filters = np.load(folder / "filters.npy")
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        generation = json.loads((folder / "generation.json").read_text())
        self.languages: dict[str, int] = {
            token.strip("<|>"): number
            for token, number in (generation.get("lang_to_id") or {}).items()
        }
        self.end = self._token("endoftext")
        self.start = self._token("startoftranscript")
        self.no_speech = self._token("notimestamps") - 1
        # Brackets, notes and the like, with which Whisper describes sounds.
        self.never = [n for n in generation.get("suppress_tokens") or [] if n < self.end]

    def prompt(self, language: str) -> list[int]:
        """Return the tokens that start a transcription in a language. Raises ModelError."""
        if not self.languages and language == "en":
            return [self.start, self._token("notimestamps")]
        if language not in self.languages:
            raise ModelError(f"This model does not know the language '{language}'.")
        task = self._token("transcribe")
        return [self.start, self.languages[language], task, self._token("notimestamps")]

    def text(self, tokens: list[int]) -> str:
        return str(self.tokenizer.decode(tokens))

    def starts_word(self, token: int) -> bool:
        return (self.tokenizer.id_to_token(token) or "").startswith("Ġ")

    @cached_property
    def language_tokens(self) -> list[int]:
        return list(self.languages.values())

    def _token(self, name: str) -> int:
        number = self.tokenizer.token_to_id(f"<|{name}|>")
        assert number is not None
        return number
