"""What every segmenter reads, and what it returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from segmentation.kinds import Kind
from segmentation.nouns import Cluster, cluster_nouns, unified_forms
from segmentation.sentences import Sentence
from transcription.languages import Language
from transcription.words import Seconds


@dataclass(frozen=True)
class Document:
    sentences: Sequence[Sentence]
    language: Language
    # Whether nouns that sound alike count as one term.
    unifies_nouns: bool = False
    # "speaker", "music" or "jingle" -> the times at which one begins.
    events: Mapping[str, Sequence[Seconds]] = field(default_factory=dict)

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        """Return the index of each sentence's first word, and then the number of words."""
        return np.cumsum([0, *(len(sentence.words) for sentence in self.sentences)])

    @cached_property
    def noun_clusters(self) -> list[Cluster]:
        return cluster_nouns(self.sentences, self.language)

    @cached_property
    def _unified(self) -> Mapping[str, str]:
        return unified_forms(self.noun_clusters) if self.unifies_nouns else {}

    @property
    def has_times(self) -> bool:
        return self.sentences[-1].words[-1].end > 0

    def term(self, word: str) -> str | None:
        """Return the stem that a bare word counts as, or None for a stop word."""
        word = self._unified.get(word, word)
        return None if word in self.language.stop_words else self.language.stem(word)

    def terms(self, sentence: Sentence) -> list[str]:
        return [term for word in sentence.bare if (term := self.term(word))]


@dataclass(frozen=True)
class Boundaries:
    # The number of each sentence that starts a story, other than the first -> its confidence.
    confidences: dict[int, float]
    # From 0 to 1, at the start of each sentence but the first.
    cohesion: Sequence[float]
    # By its first sentence, each stretch that is not a story.
    kinds: Mapping[int, Kind] = field(default_factory=dict)
