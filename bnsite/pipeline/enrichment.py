"""What a story gets after it can be searched by its words."""

from django.db import transaction

from bnsite.archive.models import Recording, Segmentation, Story
from bnsite.archive.operations import recordings_changed
from bnsite.archive.packing import unpack_words
from bnsite.archive.stories import names_in
from bnsite.pipeline.attempt import Attempt
from bnsite.pipeline.models import Job
from bnsite.search.meaning import embed_new_stories
from segmentation.names import find_mentions
from segmentation.sentences import split_sentences
from transcription.languages import get_language
from transcription.words import Hypothesis

TEXTS_AT_ONCE = 50


def embed(attempt: Attempt) -> None:
    assert attempt.job.collection
    attempt.report("Reading for meaning")
    for done, total in embed_new_stories(attempt.job.collection):
        attempt.report("Reading for meaning", done / total)
        attempt.note_progress()
        if done < total:
            attempt.lower_to(Job.Priority.BACKFILL)
        attempt.make_way()
    attempt.finish()


def name(attempt: Attempt) -> None:
    waiting = Recording.objects.filter(
        collection=attempt.job.collection,
        transcript__segmentation__isnull=False,
        transcript__segmentation__mentions__isnull=True,
    ).select_related("transcript__segmentation")
    total, done, after = waiting.count(), 0, 0
    while batch := list(waiting.filter(pk__gt=after).order_by("pk")[:TEXTS_AT_ONCE]):
        attempt.report("Finding names", done / max(total, 1))
        found = [recording.transcript.segmentation for recording in batch if recording.transcript]
        for segmentation in found:
            made = segmentation.transcript
            segmentation.mentions = mentions_in(unpack_words(made.words), made.language)
        with transaction.atomic():
            Segmentation.objects.bulk_update(found, ["mentions"])
            stories = []
            for recording, segmentation in zip(batch, found, strict=True):
                for story, words in recording.stories_with_words():
                    story.names = names_in(words, segmentation.mentions)
                    stories.append(story)
            Story.objects.bulk_update(stories, ["names"])
            recordings_changed.send(Recording, recordings=[recording.pk for recording in batch])
        done, after = done + len(batch), batch[-1].pk
        attempt.note_progress()
        attempt.make_way()
    attempt.finish()


def mentions_in(words: Hypothesis, code: str) -> list[tuple[float, str, str]]:
    language = get_language(code)
    mentions = find_mentions(split_sentences(words, language), language)
    return [(words[mention.word].start, mention.kind, mention.text) for mention in mentions]
