from collections.abc import Mapping
from dataclasses import dataclass, field, replace

# Raise when the defaults or their meaning change. Collections then fit their own again.
WEIGHTS_VERSION = 2


@dataclass(frozen=True)
class Weights:
    """How much the language models count against the audio. Scores are natural logarithms."""

    # In a search: the language model's weight, and a bonus for each token (Whisper: each word).
    search_model: float
    search_bonus: float
    # In rescoring: the word model's weight, and a bonus for each word.
    word_model: float
    word_bonus: float
    # How much of a word's general frequency is taken off its score, since the recogniser has
    # counted that already. At 1, only what the texts and the context add to it counts.
    prior: float = 0
    # Whether the recording's other words count too. They would entrench a weak model's errors.
    uses_recent_words: bool = False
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

    def without_prior(self) -> Weights:
        """Return weights for words that the recogniser did not score, such as a glossary's."""
        if not self.prior:
            return self
        plain = FOR_WHISPER
        return replace(self, word_model=plain.word_model, word_bonus=plain.word_bonus, prior=0)


# Chosen on wav2vec2-base-960h, whisper-base and base.en; docs/benchmarks.md says on what audio.
FOR_LETTERS = Weights(0.55, 0, 0.75, 0, sound_cost=0.25, sound_distance=0.45, spacing_cost=2)
FOR_WHISPER = Weights(0.35, 1.4, 0.35, 1.4, letters=0.1)
# Whisper knows English better than any n-gram model does, so only what one adds may count.
FOR_WHISPER_IN_ENGLISH = Weights(
    0.25, -0.6, 0.25, -0.6, prior=1.3, uses_recent_words=True, letters=0.1, name_limit=1.6
)
# Not measured. Like Whisper, a model of word pieces knows much of the language, so it gets less.
FOR_PIECES = Weights(0.25, 0.5, 0.35, 1.4)
