"""Timed or plain words in, stories out."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pkgutil import resolve_name

from segmentation.document import Boundaries, Document
from segmentation.headlines import headline
from segmentation.kinds import Kind
from segmentation.methods import DEFAULT_METHOD, FALLBACK_METHOD, METHODS, UNIFY
from segmentation.nouns import cluster_nouns, unified_forms
from segmentation.sentences import split_sentences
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
    # That a story starts here.
    confidence: float
    kind: Kind = Kind.STORY


@dataclass(frozen=True)
class Segmentation:
    method: str
    # Every word is in exactly one.
    stories: list[Story]
    # (time, cohesion from 0 to 1) at the start of each sentence but the first.
    curve: list[tuple[Seconds, float]]


def segment(
    words: Sequence[Word],
    language: Language,
    method: str | None = None,
    events: Mapping[str, Sequence[Seconds]] | None = None,
) -> Segmentation:
    """A named method is never replaced. The default one is, if its model cannot be loaded."""
    if not method:
        try:
            return segment(words, language, DEFAULT_METHOD, events)
        except ModelError as error:
            log.warning("Finding stories by %s, which is less accurate. %s", FALLBACK_METHOD, error)
            method = FALLBACK_METHOD
    sentences = split_sentences(words, language)
    clusters = cluster_nouns(sentences, language) if method.endswith(UNIFY) else []
    document = Document(sentences, language, unified_forms(clusters), events or {})
    found = resolve_name(METHODS[method])(document) if len(sentences) > 1 else Boundaries({}, [])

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
    times = (sentence.words[0].start for sentence in sentences[1:])
    curve = [(time, round(value, 3)) for time, value in zip(times, found.cohesion, strict=True)]
    return Segmentation(method, stories, curve)


def story_starts(words: Sequence[Word], language: Language) -> list[int]:
    return [story.first_word for story in segment(words, language).stories]
