"""Transcribe a story again at the best quality, and keep that through later transcriptions."""

import logging

from django.db.models import QuerySet

from bnsite.archive.models import Recording, Retranscription, Transcript
from bnsite.archive.operations import publish_stretch
from bnsite.archive.packing import pack_words, unpack_words
from bnsite.archive.splicing import splice
from bnsite.jobs.attempt import Attempt
from bnsite.recognition.model_choice import choose_model
from bnsite.workflows.best_quality import is_at_best, why_not
from bnsite.workflows.recognise import recognise
from transcription.audio.channels import share_sound
from transcription.errors import InputError, ModelError
from transcription.recognisers.catalogue import Quality
from transcription.words import Hypothesis

log = logging.getLogger(__name__)


def retranscribe(attempt: Attempt) -> None:
    recording, best = attempt.job.recording, attempt.job.retranscription
    assert recording and recording.transcript and best
    # The whole of it may have been transcribed at best while this waited.
    if is_at_best(recording.transcript):
        return attempt.finish()
    if reason := why_not(recording):
        raise InputError(reason.removesuffix("."))
    _hear(attempt, recording, best, recording.transcript, [])
    if not unpack_words(best.words):
        raise InputError("the best model heard no words here, so the story is as it was")
    with attempt.finishing():
        best.save()
        within_it = _done(recording).filter(start__gte=best.start, end__lte=best.end)
        within_it.filter(track=best.track).exclude(pk=best.pk).delete()
        publish_stretch(best)


class BestStretches:
    """Carries the stretches that people have had at best into a new transcript."""

    def __init__(self, attempt: Attempt, transcript: Transcript) -> None:
        self._attempt, self._transcript = attempt, transcript
        self._recording = transcript.recording
        self._taken: list[Retranscription] = []

    def spliced_into(self, words: Hypothesis, flaws: list[str]) -> Hypothesis:
        """Decode each with today's text, from its kept pass if it has one, and put it in."""
        for best in self._wanted():
            try:
                _hear(self._attempt, self._recording, best, self._transcript, flaws)
            except ModelError as error:
                log.warning("%s is not rescored. %s", best, error)
                flaws.append(f"What was transcribed again at best is not rescored. {error}")
                best.refresh_from_db()
            if best.fits(self._transcript):
                words, _ = splice(self._transcript, words, best)
            self._taken.append(best)
        return words

    def save(self) -> None:
        """Call this once the transcript is published, in the same transaction."""
        for best in self._wanted():
            if best in self._taken:
                self._taken[self._taken.index(best)].save()
            else:
                # Another worker finished it meanwhile.
                publish_stretch(best)

    def _wanted(self) -> list[Retranscription]:
        made = self._transcript
        if not made.model or is_at_best(made):
            return []
        # Those of another track wait until it is chosen again, as its corrections do.
        return [best for best in _done(self._recording) if share_sound(best.track, made.track)]


def _done(recording: Recording) -> QuerySet[Retranscription]:
    return recording.retranscriptions.exclude(model="")


def _hear(
    attempt: Attempt, recording: Recording, best: Retranscription, of: Transcript, flaws: list[str]
) -> None:
    """Recognise the stretch in this transcript's language and track. Nothing is saved."""
    attempt.report("Loading the best model")
    best.language, best.track = of.language, of.track
    choice = choose_model(recording.collection, best.language, Quality.BEST)
    words = recognise(attempt, recording, choice, best, flaws, excerpt=best.excerpt)
    best.words = pack_words(words)
