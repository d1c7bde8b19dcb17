from dataclasses import dataclass


@dataclass(frozen=True)
class Weights:
    """How much the language models count against the audio."""

    # In the beam search: the token model's weight, and a bonus for each token.
    token_model: float = 0.5
    token_bonus: float = 1.0
    # In rescoring: the word model's weight, and a bonus for each word.
    word_model: float = 0.5
    word_bonus: float = 1.0
