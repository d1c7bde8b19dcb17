from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Weights:
    """How much the language models count against the audio. Scores are natural logarithms."""

    # In a search: the language model's weight, and a bonus for each token (Whisper: each word).
    search_model: float
    search_bonus: float
    # In rescoring: the word model's weight, and a bonus for each word.
    word_model: float
    word_bonus: float
    # A word put in for its sound pays a fixed cost, a share of its phone distance, and a share of
    # what its letters lose against the audio.
    sound_cost: float = 0.5
    sound_distance: float = 0.5
    letters: float = 0.3
    # Joining two words or splitting one costs at most this.
    spacing_cost: float = 3.5
    # The least log-probability of a name in the glossary, and of one that was found nearby.
    name: float = -9
    found_name: float = -5
    # The most that a name may pay for each of its phones after the second.
    name_limit: float = 1.2
    # The counts of the phone confusion matrix.
    confusions: Mapping[str, int] = field(default_factory=dict)


# Chosen on wav2vec2-base-960h and whisper-base; docs/benchmarks.md says on what audio.
FOR_LETTERS = Weights(0.55, 0, 0.75, 0, sound_cost=0.25, sound_distance=0.45, spacing_cost=2)
FOR_WHISPER = Weights(0.35, 1.4, 0.35, 1.4, letters=0.1)
# Not measured. Like Whisper, a model of word pieces knows much of the language, so it gets less.
FOR_PIECES = Weights(0.25, 0.5, 0.35, 1.4)
