"""The job that finds the people, places and organisations in each story."""

from bnsite.archive.models import Collection, Recording, Story
from bnsite.archive.products import Build, Save, changed_stories
from bnsite.jobs.models import Job
from segmentation.names import find_mentions, names_by_kind
from segmentation.sentences import split_sentences
from transcription.languages import get_language


def find_names(collection: Collection) -> Build:
    return _build


def _build(batch: list[Recording]) -> Save:
    changed = []
    for story, words in changed_stories(Job.Kind.NAME, batch):
        language = get_language(story.recording.language)
        names = names_by_kind(find_mentions(split_sentences(words, language), language))
        if names != story.names:
            story.names = names
            changed.append(story)

    def save(recordings: set[int]) -> set[int]:
        stories = [story for story in changed if story.recording_id in recordings]
        Story.objects.bulk_update(stories, ["names"])
        return {story.recording_id for story in stories}

    return save
