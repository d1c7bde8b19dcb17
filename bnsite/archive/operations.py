"""Changes to a recording's words. Each announces itself, so that the index can follow."""

from collections.abc import Sequence

from django.db import transaction
from django.dispatch import Signal

from bnsite.archive.models import Correction, Recording, Story, Transcript
from segmentation.stories import Story as FoundStory

# Sent inside the change's transaction, with `recording`.
words_changed = Signal()


@transaction.atomic
def publish(transcript: Transcript, stories: Sequence[FoundStory]) -> None:
    """Make this the recording's transcript."""
    recording = transcript.recording
    transcript.save()
    recording.transcript, recording.language = transcript, transcript.language
    recording.save(update_fields=["transcript", "language"])
    recording.stories.all().delete()
    Story.objects.bulk_create(
        Story(recording=recording, title=s.title, start=s.start, end=s.end) for s in stories
    )
    words_changed.send(Recording, recording=recording)


@transaction.atomic
def correct(correction: Correction) -> None:
    correction.save()
    words_changed.send(Recording, recording=correction.recording)
