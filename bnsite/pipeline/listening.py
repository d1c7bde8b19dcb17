"""A recording's voices, music and fingerprint: heard once, and kept."""

import logging

from django.db import transaction

from bnsite.archive.models import Listening, Peaks, Recording, Repeat, Speaker
from bnsite.archive.packing import pack_vector, unpack_vectors
from bnsite.archive.voices import suggest_names
from bnsite.pipeline.model_choice import choose_voice_encoder
from bnsite.pipeline.repeats import library_of, usual_repeats
from transcription.errors import ModelError
from transcription.sounds.analyser import AudioAnalyser, AudioAnalysis, events_in
from transcription.sounds.fingerprints import Fingerprint
from transcription.words import Seconds

log = logging.getLogger(__name__)


def listener_for(recording: Recording) -> AudioAnalyser | None:
    """None if there is nothing more to hear."""
    heard = Listening.objects.filter(recording=recording)
    if not recording.original or heard.exclude(voice_model="").exists():
        return None
    try:
        return AudioAnalyser(choose_voice_encoder())
    except ModelError as error:
        log.warning("The speakers are not told apart, until Rescore. %s", error)
        return None if heard.exists() else AudioAnalyser(None)


@transaction.atomic
def keep_heard(recording: Recording, heard: AudioAnalysis) -> None:
    model, turns, prints = heard.speakers.model, heard.speakers.turns, heard.speakers.voiceprints
    fields = {"stretches": heard.stretches, "turns": turns, "voice_model": model}
    Listening.objects.update_or_create(recording=recording, defaults=fields)
    Peaks.objects.get_or_create(recording=recording, defaults={"packed": heard.fingerprint.pack()})
    named = list(recording.speakers.filter(is_confirmed=True))
    recording.speakers.all().delete()
    speakers = [
        Speaker(recording=recording, number=n, voiceprint=pack_vector(one))
        for n, one in enumerate(prints, 1)
    ]
    if Speaker.objects.bulk_create(_with_names(speakers, named), ignore_conflicts=True) and model:
        own = Recording.objects.filter(pk=recording.pk)
        list(suggest_names(recording.collection, own, choose_voice_encoder()))


def _with_names(speakers: list[Speaker], named: list[Speaker]) -> list[Speaker]:
    """Pass on the names that people gave before a change of track.

    A name whose voice is not heard now is kept, with no turns, for when its track comes back.
    """
    every = list(speakers)
    for old in named:
        free = [
            s for s in speakers if not s.is_confirmed and len(s.voiceprint) == len(old.voiceprint)
        ]
        (own, *prints) = unpack_vectors(one.voiceprint for one in (old, *free))
        likeness = [float(own @ other) for other in prints]
        if free and max(likeness) >= choose_voice_encoder().same_elsewhere:
            heir = free[likeness.index(max(likeness))]
        else:
            heir = Speaker(
                recording=old.recording, number=len(every) + 1, voiceprint=old.voiceprint
            )
            every.append(heir)
        heir.name, heir.is_confirmed = old.name, True
    return every


def events_of(recording: Recording) -> dict[str, list[Seconds]]:
    """What the segmenter is told besides the words."""
    if not (heard := Listening.objects.filter(recording=recording).first()):
        return {}
    events = events_in(heard.stretches, heard.turns)
    if jingles := usual_repeats(recording.collection.repeats.filter(kind=Repeat.Kind.JINGLE)):
        own = Fingerprint.unpack(Peaks.objects.get(recording=recording).packed)
        events["jingle"] = [start for _, start, _ in library_of(jingles).airings_in(own)]
    return events
