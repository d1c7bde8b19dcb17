"""A recording's voices, music and fingerprint: analysed once, and kept."""

import logging

from django.conf import settings
from django.db import transaction

from bnsite.archive.models import AudioLabels, Peaks, Recording, Repeat, Speaker
from bnsite.archive.packing import pack_vector, unpack_vectors
from bnsite.archive.revisions import locked
from bnsite.jobs.attempt import Attempt
from bnsite.repeats.library import library_of, usual_repeats
from bnsite.speakers.encoder import ResumableEncoder, choose_speaker_encoder
from bnsite.speakers.naming import renumber_namings
from transcription.errors import ModelError
from transcription.sounds.analyser import AudioAnalyser, AudioAnalysis, events_in
from transcription.sounds.fingerprints import Fingerprint
from transcription.words import Seconds

log = logging.getLogger(__name__)


def analyser_for(recording: Recording, attempt: Attempt) -> AudioAnalyser | None:
    """Return None if there is nothing more to analyse."""
    analysis = AudioLabels.objects.filter(recording=recording)
    done = analysis.exclude(voice_model="")
    # Voices that people have named stay as they saw them.
    if not recording.speakers.filter(is_confirmed=True).exists():
        done = done.filter(is_outdated=False)
    if not recording.original or done.exists():
        return None
    try:
        encoder = ResumableEncoder(choose_speaker_encoder(), attempt)
        # The system's temporary folder may be small, or held in memory.
        return AudioAnalyser(encoder, settings.FILE_UPLOAD_TEMP_DIR)
    except ModelError as error:
        log.warning("The speakers are not told apart, until Rescore. %s", error)
        return None if analysis.exists() else AudioAnalyser(None)


@transaction.atomic
def save_analysis(recording: Recording, analysis: AudioAnalysis) -> None:
    """Store a recording's sounds, turns and voices. The names that people gave are passed on."""
    locked(recording.pk)
    model, turns, prints = (
        analysis.speakers.model,
        analysis.speakers.turns,
        analysis.speakers.voiceprints,
    )
    fields = {"stretches": analysis.stretches, "turns": turns, "voice_model": model}
    AudioLabels.objects.update_or_create(
        recording=recording, defaults=fields | {"is_outdated": False}
    )
    Peaks.objects.get_or_create(
        recording=recording, defaults={"packed": analysis.fingerprint.pack()}
    )
    named = list(recording.speakers.filter(is_confirmed=True))
    recording.speakers.all().delete()
    speakers = [
        Speaker(recording=recording, number=n, voiceprint=pack_vector(one))
        for n, one in enumerate(prints, 1)
    ]
    speakers, heirs = _with_names(speakers, named)
    Speaker.objects.bulk_create(speakers, ignore_conflicts=True)
    renumber_namings(recording, heirs)


def _with_names(
    speakers: list[Speaker], named: list[Speaker]
) -> tuple[list[Speaker], dict[int, int]]:
    """Pass on the names that people gave before a change of track, with their new numbers.

    A name whose voice is not heard now is kept, with no turns, for when its track comes back.
    """
    every, heirs = list(speakers), {}
    for old in named:
        free = [
            s for s in speakers if not s.is_confirmed and len(s.voiceprint) == len(old.voiceprint)
        ]
        (own, *prints) = unpack_vectors(one.voiceprint for one in (old, *free))
        likeness = [float(own @ other) for other in prints]
        if free and max(likeness) >= choose_speaker_encoder().same_elsewhere:
            heir = free[likeness.index(max(likeness))]
        else:
            heir = Speaker(
                recording=old.recording, number=len(every) + 1, voiceprint=old.voiceprint
            )
            every.append(heir)
        heir.name, heir.is_confirmed = old.name, True
        heirs[old.number] = heir.number
    return every, heirs


def events_of(recording: Recording) -> dict[str, list[Seconds]]:
    """Return what the segmenter is told besides the words."""
    if not (analysis := AudioLabels.objects.filter(recording=recording).first()):
        return {}
    events = events_in(analysis.stretches, analysis.turns)
    if jingles := usual_repeats(recording.collection.repeats.filter(kind=Repeat.Kind.JINGLE)):
        own = Fingerprint.unpack(Peaks.objects.get(recording=recording).packed)
        events["jingle"] = [start for _, start, _ in library_of(jingles).airings_in(own)]
    return events
