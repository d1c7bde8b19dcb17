"""Give a recording a new transcript."""

from django.db import transaction
from django.utils import timezone

from bnsite.archive.models import Segmentation
from bnsite.archive.revisions import locked
from bnsite.archive.stories import redraw


@transaction.atomic
def publish(segmentation: Segmentation) -> None:
    """Make this segmentation and its transcript the recording's."""
    transcript = segmentation.transcript
    recording = locked(transcript.recording_id)
    transcript.save()
    segmentation.save()
    recording.transcript, recording.language = transcript, transcript.language
    recording.published = recording.published or timezone.now()
    recording.save(update_fields=["transcript", "language", "published"])
    redraw(recording, is_new_transcript=True)
