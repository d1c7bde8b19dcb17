"""Which of a recording's tracks and channels are heard."""

from django.db import transaction

from bnsite.archive.models import AudioLabels, Peaks, Recording
from bnsite.archive.revisions import locked, revise
from bnsite.core.storage import Stored
from bnsite.jobs.models import Job
from bnsite.jobs.queue import enqueue
from transcription.audio.channels import share_sound
from transcription.audio.tracks import chosen_service, find_services
from transcription.errors import InputError


def choose_track(recording: Recording, typed: str) -> None:
    """Transcribe a recording from these channels or, if blank, the default. Raises InputError."""
    if not recording.original:
        raise InputError("that recording has no sound")
    if typed:
        track = chosen_service(Stored(recording.original), typed).key
    else:
        track = recording.audio_services[0][0] if recording.audio_services else ""
    with transaction.atomic():
        if track != recording.wanted_track:
            enqueue(Job.Kind.TRANSCRIBE, recording.collection, recording, Job.Priority.NEW)
        recording.chosen_track = track
        recording.save(update_fields=["chosen_track"])


def settle_track(recording: Recording) -> None:
    """Turn to the channels that are wanted, and forget what was made from any others."""
    track = recording.wanted_track
    if recording.audio_services is None:
        services = find_services(Stored(recording.original))
        recording.audio_services = [[service.key, service.label] for service in services]
        # One that has been heard before keeps its language, and only gains the speech it lacked.
        own = (s for s in services if not recording.media_type or share_sound(s.key, track))
        track = recording.chosen_track or next(own, services[0]).key
        # Its voices were told apart without the quiet ones, so that is done again.
        AudioLabels.objects.filter(recording=recording).update(voice_model="")
    with transaction.atomic():
        if track != recording.track:
            locked(recording.pk)
            recording.track, recording.media_type, recording.is_levelled = track, "", False
            for made in (AudioLabels, Peaks):
                made.objects.filter(recording=recording).delete()
            recording.spots.all().delete()
            # So that no job saves repeats that it found in the old sound.
            revise(Recording.objects.filter(pk=recording.pk))
        recording.save(update_fields=["audio_services", "track", "media_type", "is_levelled"])
