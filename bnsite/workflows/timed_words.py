"""The timed words of a recording that none of a comparison's own systems has transcribed."""

import logging
from collections.abc import Callable
from typing import NamedTuple

from bnsite.archive.models import Recording, Transcript
from bnsite.archive.packing import unpack_words
from bnsite.ingest.captions import on_recording_clock
from transcription.errors import InputError, ModelError
from transcription.words import Hypothesis, in_strict_order

log = logging.getLogger(__name__)


class TimedWords(NamedTuple):
    # To time the reference by.
    heard: Hypothesis
    # For the segmenters to read.
    segmented: Hypothesis


def timed_words(recording: Recording, recognise: Callable[[], Hypothesis]) -> TimedWords:
    """Take them from the machine's transcript. Call `recognise` only where that will not do."""
    # Not through the recording, which would keep its words for the rest of the job.
    made = Transcript.objects.filter(pk=recording.transcript_id or 0).first()
    if not made:
        words = recognise() if recording.original else _captions(recording)
        return TimedWords(words, words)
    words = unpack_words(made.words)
    # Captions may lag the sound by many seconds.
    if made.system == "captions" and recording.original and hasattr(recording, "reference"):
        try:
            return TimedWords(recognise(), words)
        except (InputError, ModelError) as error:
            log.warning("Recording %s is timed by its captions: %s", recording.pk, error)
    return TimedWords(words, words)


def _captions(recording: Recording) -> Hypothesis:
    """Return the words of captions whose own job has yet to run."""
    if not hasattr(recording, "captions"):
        return []
    return in_strict_order(on_recording_clock(recording.captions.script, recording).words())
