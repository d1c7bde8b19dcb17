"""Timed or plain words in, stories out."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pkgutil import resolve_name
from typing import NamedTuple

from segmentation.document import Boundaries, Document
from segmentation.headlines import headline
from segmentation.kinds import Kind
from segmentation.methods import DEFAULT_METHOD, FALLBACK_METHOD, METHODS, UNIFY
from segmentation.nouns import Cluster
from segmentation.sentences import Sentence, split_sentences
from transcription.errors import ModelError
from transcription.languages import Language
from transcription.words import Seconds, Word

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Story:
    title: str
    start: Seconds
    end: Seconds
    first_word: int
    word_count: int
    # The probability that a story starts here.
    confidence: float
    kind: Kind = Kind.STORY


class CurvePoint(NamedTuple):
    time: Seconds
    # From 0 to 1.
    cohesion: float


@dataclass(frozen=True)
class Segmentation:
    method: str
    # Every word is in exactly one.
    stories: list[Story]
    # A point at the start of each sentence but the first.
    curve: list[CurvePoint]
    _document: Document = field(repr=False, compare=False)

    @property
    def sentences(self) -> Sequence[Sentence]:
        return self._document.sentences

    @property
    def noun_clusters(self) -> list[Cluster]:
        """Return the nouns that sound alike. They are clustered once, when first needed."""
        return self._document.noun_clusters


def segment(
    words: Sequence[Word],
    language: Language,
    method: str | None = None,
    events: Mapping[str, Sequence[Seconds]] | None = None,
) -> Segmentation:
    """Split words into stories, each with a headline.

    `events` maps "speaker", "music" or "jingle" to the times at which one begins. If the default
    method's model cannot be loaded, a simpler method is used. A named method raises ModelError.

    >>> from transcription.languages import get_language
    >>> from transcription.words import untimed
    >>> ferries = "The ferry strike closed the port again today. " * 12
    >>> comets = "A bright comet will cross the night sky. " * 12
    >>> for story in segment(untimed(ferries + comets), get_language("en"), "texttiling").stories:
    ...     print(story.first_word, story.title)
    0 The ferry strike closed the port again today
    96 A bright comet will cross the night sky
    """
    sentences = split_sentences(words, language)
    method, document, found = _find_boundaries(sentences, language, method, events or {})
    edges = [0, *sorted(found.confidences), len(sentences)] if sentences else []
    stories = [
        Story(
            title=headline(sentences[first:last], language),
            start=sentences[first].words[0].start,
            end=sentences[last - 1].words[-1].end,
            first_word=sentences[first].first_word,
            word_count=int(document.edges[last] - document.edges[first]),
            confidence=round(found.confidences.get(first, 1), 3),
            kind=found.kinds.get(first, Kind.STORY),
        )
        for first, last in pairwise(edges)
    ]
    curve = [
        CurvePoint(sentence.words[0].start, round(cohesion, 3))
        for sentence, cohesion in zip(sentences[1:], found.cohesion, strict=True)
    ]
    return Segmentation(method, stories, curve, document)


def story_starts(words: Sequence[Word], language: Language) -> list[int]:
    """Return the index of each story's first word, by the default method."""
    return [story.first_word for story in segment(words, language).stories]


def _find_boundaries(
    sentences: Sequence[Sentence],
    language: Language,
    method: str | None,
    events: Mapping[str, Sequence[Seconds]],
) -> tuple[str, Document, Boundaries]:
    """Return the method that was used, the document that it read, and what it found."""
    if not method:
        try:
            return _find_boundaries(sentences, language, DEFAULT_METHOD, events)
        except ModelError as error:
            log.warning("Finding stories by %s, which is less accurate. %s", FALLBACK_METHOD, error)
            method = FALLBACK_METHOD
    document = Document(sentences, language, method.endswith(UNIFY), events)
    found = resolve_name(METHODS[method])(document) if len(sentences) > 1 else Boundaries({}, [])
    return method, document, found
