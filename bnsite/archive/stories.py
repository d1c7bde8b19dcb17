"""Stories are derived: from the machine's output, with people's edits over it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from math import inf
from operator import itemgetter
from typing import Any

from bnsite.archive.models import Recording, Repeat, Segmentation, Story
from bnsite.archive.story_edits import Opening, edited
from segmentation.headlines import headline
from segmentation.keywords import keywords
from segmentation.kinds import Kind
from segmentation.names import Mention, names_by_kind
from segmentation.sentences import split_sentences
from transcription.languages import get_language
from transcription.words import Hypothesis, Seconds, text_of

# Two adverts with less than this between them have no story there.
NO_GAP: Seconds = 2


def divided(recording: Recording) -> list[tuple[Opening, Hypothesis]]:
    assert recording.transcript
    words = recording.words
    edits = (
        ([Opening(start, None, *rest) for start, *rest in edit.openings], edit.end)
        for edit in recording.story_edits.order_by("pk")
    )
    found = (Opening(*fields[:3]) for fields in recording.transcript.segmentation.openings)
    openings = edited(found, chain(_confirmed_spots(recording), edits)) or [Opening(0)]
    # By the words' middles, since another transcript times the same word a little otherwise.
    middles = [(word.start + word.end) / 2 for word in words]
    edges = [0, *(bisect_left(middles, opening.start) for opening in openings[1:]), len(words)]
    spans = zip(openings, pairwise(edges), strict=True)
    return [(opening, words[first:last]) for opening, (first, last) in spans if first < last]


def kind_of(opening: Opening, words: Hypothesis, found: Segmentation) -> str:
    """A person's, or else that of the machine's stretch which has the middle word."""
    at = bisect_right(found.openings, words[len(words) // 2].start, key=itemgetter(0)) - 1
    return opening.kind or next(iter(found.openings[at][3:] if at >= 0 else ()), Kind.STORY)


def story_of(
    recording: Recording, opening: Opening, words: Hypothesis, found: Segmentation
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
        names=names_in(words, found.mentions),
        kind=kind_of(opening, words, found),
        is_confirmed=bool(opening.kind),
    )


def names_in(words: Hypothesis, mentions: Iterable[Any] | None) -> dict[str, list[str]]:
    # A name that has since been corrected is no longer in the text.
    text = text_of(words).casefold()
    return names_by_kind(
        Mention(kind, name, 0)
        for time, kind, name in mentions or ()
        if words and words[0].start <= time < words[-1].end and name.casefold() in text
    )


def _confirmed_spots(recording: Recording) -> Iterator[tuple[list[Opening], Seconds]]:
    """Each airing of an advert or the like that an admin has confirmed, as an edit."""
    confirmed = recording.spots.filter(repeat__is_confirmed=True, repeat__kind__in=Repeat.HIDDEN)
    reached = -inf
    for start, end, kind in confirmed.values_list("start", "end", "repeat__kind"):
        if end > reached:
            yield [Opening(reached if start < reached + NO_GAP else start, kind=kind)], end
            reached = end
