from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from segmentation.cohesion import cohesion_boundaries
from segmentation.headlines import headline
from segmentation.sentences import split_sentences
from transcription.languages import Language
from transcription.words import Seconds, Word

METHODS = {"cohesion": cohesion_boundaries}
DEFAULT_METHOD = "cohesion"


@dataclass(frozen=True)
class Story:
    title: str
    start: Seconds
    end: Seconds
    first_word: int
    word_count: int


def find_stories(
    words: Sequence[Word], language: Language, method: str = DEFAULT_METHOD
) -> list[Story]:
    """Every word is in exactly one story."""
    sentences = split_sentences(words, language)
    if not sentences:
        return []
    edges = [0, *METHODS[method](sentences), len(sentences)]
    return [
        Story(
            title=headline(own, language),
            start=own[0].words[0].start,
            end=own[-1].words[-1].end,
            first_word=own[0].first_word,
            word_count=sum(len(sentence.words) for sentence in own),
        )
        for own in (sentences[first:last] for first, last in pairwise(edges))
    ]


def story_starts(words: Sequence[Word], language: Language) -> list[int]:
    return [story.first_word for story in find_stories(words, language)]
