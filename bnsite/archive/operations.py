"""Give a recording a new transcript."""

from bisect import bisect_left
from copy import copy

from django.db import transaction
from django.utils import timezone

from bnsite.archive.models import Retranscription, Segmentation
from bnsite.archive.packing import pack_words, unpack_words
from bnsite.archive.revisions import locked
from bnsite.archive.splicing import splice
from bnsite.archive.stories import redraw
from transcription.words import middle


@transaction.atomic
def publish(segmentation: Segmentation, keeps_stories: bool = False) -> None:
    """Make this segmentation and its transcript the recording's.

    With `keeps_stories`, a story whose edges stay keeps its row and all that was derived from it.
    """
    transcript = segmentation.transcript
    recording = locked(transcript.recording_id)
    transcript.save()
    segmentation.save()
    recording.transcript, recording.language = transcript, transcript.language
    recording.published = recording.published or timezone.now()
    recording.save(update_fields=["transcript", "language", "published"])
    redraw(recording, is_new_transcript=True, keeps_rows=keeps_stories)


@transaction.atomic
def publish_stretch(best: Retranscription) -> None:
    """Add a transcript that is the present one but for this stretch, and has the same stories."""
    recording = locked(best.recording_id)
    present = recording.transcript
    if not (present and present.model and best.fits(present)):
        return
    found, before = present.segmentation, unpack_words(present.words)
    transcript = copy(present)
    transcript.pk, transcript._state.adding = None, True

    def first_word(time: float) -> float:
        at = bisect_left(before, time, key=middle)
        return before[at].start if at < len(before) else time

    starts = [b.start for b in found.found] + [story.start for story in recording.stories.all()]
    words, moved = splice(transcript, before, best, map(first_word, starts))
    transcript.words = pack_words(words)
    boundaries = [b._replace(start=moved.get(first_word(b.start), b.start)) for b in found.found]
    same = {"method": found.method, "curve": found.curve, "nouns": found.nouns}
    publish(Segmentation(transcript=transcript, boundaries=boundaries, **same), keeps_stories=True)
