"""Changes to a recording's words and stories. Each announces itself, so that the index follows."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from django.db import transaction
from django.dispatch import Signal

from bnsite.archive.models import Correction, Recording, Segmentation, Story, StoryEdit
from bnsite.archive.story_edits import Opening, edited
from segmentation.headlines import headline
from segmentation.keywords import keywords
from segmentation.names import Mention, names_by_kind
from segmentation.sentences import split_sentences
from transcription.languages import get_language
from transcription.words import Hypothesis, text_of

# Sent inside the change's transaction, with `recording`.
recording_changed = Signal()


@transaction.atomic
def publish(segmentation: Segmentation) -> None:
    """Make this segmentation and its transcript the recording's."""
    transcript = segmentation.transcript
    transcript.save()
    segmentation.save()
    Recording.objects.filter(pk=transcript.recording_id).update(
        transcript=transcript, language=transcript.language
    )
    _draw_up_stories(transcript.recording_id)


@transaction.atomic
def apply(edit: Correction | StoryEdit) -> None:
    edit.save()
    _draw_up_stories(edit.recording_id)


def _draw_up_stories(pk: int) -> None:
    """Stories are derived: from the machine's output, with people's edits over it."""
    recording = Recording.objects.select_for_update().get(pk=pk)
    recording.stories.all().delete()
    Story.objects.bulk_create(_stories(recording))
    recording_changed.send(Recording, recording=recording)


def _stories(recording: Recording) -> Iterator[Story]:
    assert recording.transcript
    language, found = get_language(recording.language), recording.transcript.segmentation
    for opening, words in _divided(recording):
        start, end, text = words[0].start, words[-1].end, text_of(words)
        # A name that has since been corrected is no longer in the text.
        mentions = (
            Mention(kind, name, 0)
            for time, kind, name in found.mentions
            if start <= time < end and name in text
        )
        yield Story(
            recording=recording,
            title=opening.title or headline(split_sentences(words, language), language),
            is_renamed=bool(opening.title),
            start=start,
            end=end,
            confidence=opening.confidence,
            keywords=keywords(words, language),
            names=names_by_kind(mentions),
        )


def _divided(recording: Recording) -> list[tuple[Opening, Hypothesis]]:
    assert recording.transcript
    words = recording.words
    openings = edited(
        (Opening(*pair) for pair in recording.transcript.segmentation.openings),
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
