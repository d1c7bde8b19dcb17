"""Changes to a recording's words and stories."""

from django.db import transaction
from django.utils import timezone

from bnsite.accounts.roles import Person
from bnsite.archive.merging import corrections_for
from bnsite.archive.models import Correction, Recording, Segmentation, StoryEdit
from bnsite.archive.revisions import locked
from bnsite.archive.stories import redraw
from transcription.words import Seconds, text_of, within

# The last gap may end this long after the recording, since speech is found in whole frames.
OVERRUN: Seconds = 0.5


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


@transaction.atomic
def apply(edit: StoryEdit) -> None:
    recording = locked(edit.recording_id)
    edit.save()
    redraw(recording)


@transaction.atomic
def correct(
    pk: int,
    author: Person,
    start: Seconds,
    end: Seconds,
    text: str,
    was: str | None = None,
    checked: bool = False,
) -> Recording:
    """`was` is what the author saw between those times. Raises ConflictError."""
    recording = locked(pk)
    words = recording.words[within(recording.words, start, end)]
    is_heard = recording.transcript and start < end <= (recording.duration or 0) + OVERRUN
    if text and is_heard and not (words or was):
        # A gap has no words to anchor to, so the new ones share its time.
        corrections = [Correction(start=start, end=end, text=" ".join(text.split()))]
    else:
        corrections = corrections_for(words, text_of(words) if was is None else was, text, checked)
    for correction in corrections:
        correction.recording, correction.author_id = recording, author.pk
        assert recording.transcript
        correction.track = recording.transcript.track
        correction.save()
    if corrections:
        del recording.words
        redraw(recording)
    return recording
