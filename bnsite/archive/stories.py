"""Stories are derived: from the machine's output, with people's edits over it."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from bnsite.archive.models import Recording, Story
from bnsite.archive.story_edits import Opening, edited
from segmentation.headlines import headline
from segmentation.keywords import keywords
from segmentation.names import Mention, names_by_kind
from segmentation.sentences import split_sentences
from transcription.languages import get_language
from transcription.words import Hypothesis, text_of


def divided(recording: Recording) -> list[tuple[Opening, Hypothesis]]:
    assert recording.transcript
    words = recording.words
    openings = edited(
        (Opening(*fields) for fields in recording.transcript.segmentation.openings),
        (
            ([Opening(start, title=title) for start, title in edit.openings], edit.end)
            for edit in recording.story_edits.order_by("pk")
        ),
    ) or [Opening(0)]
    # By the words' middles, since another transcript times the same word a little otherwise.
    middles = [(word.start + word.end) / 2 for word in words]
    edges = [0, *(bisect_left(middles, opening.start) for opening in openings[1:]), len(words)]
    spans = zip(openings, pairwise(edges), strict=True)
    return [(opening, words[first:last]) for opening, (first, last) in spans if first < last]


def story_of(
    recording: Recording, opening: Opening, words: Hypothesis, mentions: Iterable[Any] | None
) -> Story:
    language = get_language(recording.language)
    return Story(
        recording=recording,
        title=opening.title or headline(split_sentences(words, language), language),
        is_renamed=bool(opening.title),
        start=words[0].start,
        end=words[-1].end,
        confidence=opening.confidence,
        keywords=keywords(words, language),
        names=names_in(words, mentions),
    )


def names_in(words: Hypothesis, mentions: Iterable[Any] | None) -> dict[str, list[str]]:
    # A name that has since been corrected is no longer in the text.
    text = text_of(words).casefold()
    return names_by_kind(
        Mention(kind, name, 0)
        for time, kind, name in mentions or ()
        if words and words[0].start <= time < words[-1].end and name.casefold() in text
    )
